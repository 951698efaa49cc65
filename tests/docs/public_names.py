"""What a user may look up, read from the headers and the sources."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from manual import INCLUDE, ROOT, absent_layers, host_flags

# Only generated code and kernelbind's own layers use these.
INTERNAL_HEADERS = re.compile(r"(\w*abi|generated|layer)\.h")
# The headers' own tools, and the parts of KB_MPI_FLOAT and its like.
INTERNAL_NAMES = re.compile(
    r"KB_(API|DLL_EXPORT|VISIBILITY|(BEGIN|END)_(C|NAMES)|MPI_TYPE|MPI_SCALAR_\w+)"
)

MEMBERS = {"CXXMethodDecl", "EnumConstantDecl", "FieldDecl", "FunctionTemplateDecl", "VarDecl"}

Node = dict[str, Any]


def public_headers(pattern: str) -> list[Path]:
    headers = sorted((INCLUDE / "kernelbind").glob(pattern))
    return [header for header in headers if not INTERNAL_HEADERS.fullmatch(header.name)]


def without_comments(path: Path) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*", "", path.read_text(), flags=re.S)


def c_names() -> set[str]:
    text = "".join(map(without_comments, public_headers("*.h")))
    names = re.findall(r"\b(?:kb|KB)_\w+", text)
    return {name for name in names if not INTERNAL_NAMES.fullmatch(name)}


def count_arguments(listed: str) -> int:
    listed = re.sub(r"\([^()]*\)|\{[^{}]*\}", "", listed).strip()
    return 0 if listed in ("", "void") else listed.count(",") + 1


# A name, and its list with up to one more level of brackets.
CALL = r"\b(kb_\w+)\(((?:[^()]|\([^()]*\))*)\)"


def c_parameter_counts() -> dict[str, int]:
    text = "".join(map(without_comments, public_headers("*.h")))
    declared = re.findall(r"(?:KB_API|static inline)[\w *]*?" + CALL, text)
    return {name: count_arguments(parameters) for name, parameters in declared}


def environment_variables() -> set[str]:
    sources = [*ROOT.glob("runtime/**/*.cpp"), *ROOT.glob("src/**/*.cpp")]
    found = re.findall(
        r'getenv\("(\w+)"\)|"(KERNELBIND_[A-Z_]+)"', "".join(map(without_comments, sources))
    )
    return {read or named for read, named in found} - {"HOME"}


@dataclass
class Entity:
    """A name of namespace kb. That of a class or an enumeration has members."""

    members: set[str] = field(default_factory=set)
    bases: set[str] = field(default_factory=set)


def top_level_nodes() -> Iterator[Node]:
    headers = [each for each in public_headers("*.hpp") if each.stem not in absent_layers()]
    dump = subprocess.run(
        [os.environ["DOCS_CLANG"], "-xc++", "-std=c++17", "-fsyntax-only", *host_flags(), "-"]
        + ["-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=kb"],
        input="".join(f'#include "{header}"\n' for header in headers),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    decoder = json.JSONDecoder()
    for start in re.finditer(r"^\{", dump, re.M):
        yield decoder.raw_decode(dump, start.start())[0]


def public_members(record: Node) -> Iterator[str]:
    is_public = record.get("tagUsed") != "class"
    for node in record.get("inner", []):
        name = node.get("name", "")
        if node["kind"] == "AccessSpecDecl":
            is_public = node["access"] == "public"
        is_named = re.fullmatch(r"[a-z]\w*", name) and name not in (record["name"], "reserved")
        if is_public and is_named and node["kind"] in MEMBERS:
            yield name


def collect(namespace: Node, scope: str, entities: dict[str, Entity]) -> None:
    for node in namespace.get("inner", []):
        name = node.get("name", "")
        if node["kind"] == "NamespaceDecl":
            collect(node, f"{scope}::{name}", entities)
        elif re.fullmatch(r"(?!operator)\w+", name) and "parentDeclContextId" not in node:
            entity = entities.setdefault(f"{scope}::{name}", Entity())
            if node["kind"] == "ClassTemplateDecl":
                node = next(each for each in node["inner"] if each["kind"] == "CXXRecordDecl")
            if node["kind"] in ("CXXRecordDecl", "EnumDecl"):
                entity.members |= set(public_members(node))
                entity.bases |= {
                    re.sub(r"<.*", "", base["type"]["qualType"]).split("::")[-1]
                    for base in node.get("bases", [])
                    if base["access"] == "public"
                }


def cpp_names() -> dict[str, set[str]]:
    """Each name with its members, and with those that it inherits from a class of kb::detail."""
    entities: dict[str, Entity] = {}
    for node in top_level_nodes():
        if node["kind"] == "NamespaceDecl" and node["name"] == "kb":
            collect(node, "kb", entities)

    def members_of(name: str) -> set[str]:
        entity = entities.get(name, Entity())
        return entity.members.union(*(members_of(f"kb::detail::{base}") for base in entity.bases))

    return {name: members_of(name) for name in entities if "::detail::" not in name}
