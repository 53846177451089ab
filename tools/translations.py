"""Write build/sinew.ts, with every text of the window, for Qt Linguist.

lupdate finds those of ui/ by itself. core does not use Qt's tr(), so its texts are gathered here.
"""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TEXT = r'(?:"(?:\\.|[^"\\])*"\s*)+'  # Adjacent literals are one.
MESSAGES = (rf"\bphrase\(\s*({TEXT})", rf'\bcounted\([^";]*({TEXT}),\s*({TEXT})',
            rf'\b(?:requireAtMost|indexOfName)\([^";]*({TEXT})\)')
TABLES = (r"^(?:Operations?|BrushType|std::vector<Parameter>) \w+\([^)]*\) \{.*?^\}"
          r"|constexpr std::array<[^;]*Names\{.*?\}")


def joined(literals: str) -> str:
    return "".join(re.findall(r'"((?:\\.|[^"\\])*)"', literals))


def as_shown(text: str) -> list[str]:
    """What the window makes of a text in the table of operations."""
    if re.fullmatch("[a-z-]+", text):
        return [text.replace("-", " ").capitalize()]
    if re.fullmatch("[A-Z][A-Za-z /]+", text):
        return text.split("/")
    return [text] if re.match("[A-Za-z]+[ ;,…]", text) and not re.match("[a-z]+ [a-z]+=[@?]", text) else []


def core_texts() -> set[str]:
    texts = set()
    for path in (ROOT / "core").rglob("*.[ch]*"):
        source = path.read_text()
        for pattern in MESSAGES:
            texts |= {joined(group) for match in re.finditer(pattern, source) for group in match.groups()}
        for table in re.findall(TABLES, source, re.MULTILINE | re.DOTALL):
            texts |= {shown for literals in re.findall(TEXT, table) for shown in as_shown(joined(literals))}
    return texts


def main() -> None:
    listed = ROOT / "build/core_texts.cpp"
    listed.parent.mkdir(exist_ok=True)
    listed.write_text("".join(f'QT_TRANSLATE_NOOP("Core", "{text}");\n' for text in sorted(core_texts())))
    subprocess.run(["/usr/lib/qt6/bin/lupdate", "-I", ROOT, ROOT / "ui", listed, "-locations", "none",
                    "-ts", ROOT / "build/sinew.ts"], check=True)


if __name__ == "__main__":
    main()
