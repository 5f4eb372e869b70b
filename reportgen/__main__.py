from reportgen.cli import launch

launch()
