"""Print results as the docs show them."""


def markdown_table(rows: list[dict]) -> str:
    header = list(rows[0]) if rows else []
    lines = [header, ["---"] * len(header), *([str(row[name]) for name in header] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
