"""What a compiled C program depends on: function types, struct layouts and constants."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from manual import INCLUDE, ROOT, absent_layers, host_flags, output_of

Node = dict[str, Any]


def includes() -> str:
    headers = [*sorted(INCLUDE.glob("kernelbind/*.h")), *ROOT.glob("runtime/metacl/include/*.h")]
    headers.append(INCLUDE / "VX/vxu.h")
    return "".join(f'#include "{each}"\n' for each in headers if each.stem not in absent_layers())


def declarations() -> list[Node]:
    dump = subprocess.run(
        [os.environ["DOCS_CLANG"], "-xc", "-std=c99", "-fsyntax-only", *host_flags(), "-"]
        + ["-Xclang", "-ast-dump=json"],
        input=includes(),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    nodes: list[Node] = json.loads(dump)["inner"]
    return nodes


def is_ours(node: Node) -> bool:
    return str(node.get("name", "")).startswith(("kb_", "KB_", "meta", "vx", "VX_", "_vx"))


def children(node: Node, kind: str) -> list[Node]:
    return [each for each in node.get("inner", []) if each["kind"] == kind]


def show(text: str, *numbers: str) -> str:
    """A C statement that prints the text, with a number for each {}."""
    values = "".join(f", (long long)({number})" for number in numbers)
    return f"  printf({json.dumps(text.replace('{}', '%lld') + chr(10))}{values});\n"


def statements_for(node: Node) -> list[str]:
    if node["kind"] == "EnumDecl":
        names = [each["name"] for each in children(node, "EnumConstantDecl") if is_ours(each)]
        return [show(f"{name} = {{}}", name) for name in names]
    if not is_ours(node):
        return []
    if node["kind"] != "RecordDecl":
        return [show(f"{node['name']}: {node['type']['qualType']}")]
    if not node.get("completeDefinition"):
        return []
    record = f"{node['tagUsed']} {node['name']}"
    size = show(f"{record}: size {{}}, alignment {{}}", f"sizeof({record})", f"_Alignof({record})")
    # A later release makes members out of `reserved`.
    fields = [field for field in children(node, "FieldDecl") if field["name"] != "reserved"]
    return [size] + [
        show(
            f"{record}.{field['name']}: offset {{}}, {field['type']['qualType']}",
            f"offsetof({record}, {field['name']})",
        )
        for field in fields
    ]


def facts() -> set[str]:
    """The numbers come from the build's own C compiler."""
    body = "".join(line for node in declarations() for line in statements_for(node))
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "facts.c"), Path(folder, "facts")
        source.write_text(f"{includes()}#include <stdio.h>\nint main(void) {{\n{body}}}\n")
        output_of(os.environ["DOCS_CC"], "-std=c11", *host_flags(), source, "-o", program)
        return set(output_of(program).splitlines())
