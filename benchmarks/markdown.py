"""Print results as the docs show them."""


def markdown_table(rows: list[dict]) -> str:
    header = list(dict.fromkeys(name for row in rows for name in row))
    lines = [header, ["---"] * len(header), *([str(row.get(name, "")) for name in header] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
