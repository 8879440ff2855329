"""Turns rustdoc's JSON for a crate into facts that a user's program may rely on.

A fact is one line, `subject` or `subject: detail`. Adding to an API only adds facts. Parameters' names and private
modules are in none, nor are hidden items.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

Json = Any

# Rustdoc lists these, but a stable program cannot name them.
UNSTABLE_TRAITS = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


@dataclass
class Api:
    facts: set[str] = field(default_factory=set)
    # For each trait, the items that an implementation must supply. These may only shrink.
    required: dict[str, set[str]] = field(default_factory=dict)


def describe(document: Json, own_crates: list[str]) -> Api:
    reader = Reader(document, Syntax(document["paths"], own_crates))
    root = reader.item(document["root"])
    reader.add_item(root, root["name"])
    for item in document["index"].values():
        if "impl" in item["inner"] and not is_hidden(item):
            reader.add_impl(item["inner"]["impl"])
    return reader.api


def is_hidden(item: Json) -> bool:
    return {"other": "#[doc(hidden)]"} in item["attrs"]


def tagged(value: Json) -> tuple[str, Json]:
    """The variant and the content of a Rust enum as serde writes it."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def listed(opening: str, parts: Iterable[str], closing: str = "") -> str:
    text = ", ".join(parts)
    return f"{opening}{text}{closing}" if text else ""


class Syntax:
    """Writes types and signatures much as Rust does."""

    def __init__(self, paths: Json, own_crates: list[str]) -> None:
        self.paths = paths
        self.own_crates = own_crates

    def name(self, item_id: int) -> str:
        path = self.paths[str(item_id)]["path"]
        # Our own types may move between private modules.
        return f"{path[0]}::{path[-1]}" if path[0] in self.own_crates else "::".join(path)

    def path(self, path: Json) -> str:
        return self.name(path["id"]) + self.arguments(path["args"])

    def arguments(self, arguments: Json) -> str:
        if arguments is None:
            return ""
        kind, inner = tagged(arguments)
        if kind == "parenthesized":
            return self.call(inner["inputs"], inner["output"])
        parts = [self.type(argument) for argument in inner["args"]]
        parts += [f"{each['name']} = {self.type(each['binding'])}" for each in inner["constraints"]]
        return listed("<", parts, ">")

    def call(self, inputs: list[Json], output: Json) -> str:
        return f"({', '.join(map(self.type, inputs))})" + (f" -> {self.type(output)}" if output else "")

    def bounds(self, bounds: list[Json]) -> str:
        return " + ".join(sorted(map(self.type, bounds)))

    def type(self, value: Json) -> str:
        """A type, or a bound or an argument in one."""
        kind, inner = tagged(value)
        match kind:
            case "primitive" | "generic" | "lifetime" | "outlives" | "param":
                return inner
            case "type" | "equality":
                return self.type(inner)
            case "const":
                return inner["expr"]
            case "resolved_path":
                return self.path(inner)
            case "tuple":
                return f"({', '.join(map(self.type, inner))})"
            case "slice":
                return f"[{self.type(inner)}]"
            case "array":
                return f"[{self.type(inner['type'])}; {inner['len']}]"
            case "borrowed_ref":
                lifetime = f"{inner['lifetime']} " if inner["lifetime"] else ""
                return f"&{lifetime}{'mut ' * inner['is_mutable']}{self.type(inner['type'])}"
            case "raw_pointer":
                return f"*{'mut' if inner['is_mutable'] else 'const'} {self.type(inner['type'])}"
            case "function_pointer":
                return "fn" + self.call([each for _, each in inner["sig"]["inputs"]], inner["sig"]["output"])
            case "impl_trait" | "constraint":
                return f"impl {self.bounds(inner)}"
            case "dyn_trait":
                traits = sorted(self.path(each["trait"]) for each in inner["traits"])
                return "dyn " + " + ".join(filter(None, [*traits, inner["lifetime"]]))
            case "qualified_path":
                return f"{self.type(inner['self_type'])}::{inner['name']}{self.arguments(inner['args'])}"
            case "trait_bound":
                return "?" * (inner["modifier"] == "maybe") + self.path(inner["trait"])
            case "use":
                return f"use<{', '.join(map(self.type, inner))}>"
        raise SystemExit(f"error: cannot describe {value}\n  add its kind to Syntax.type in {__file__}")

    def generics(self, generics: Json) -> str:
        """The parameters, then their bounds, the same whether written in line or after `where`."""
        names, clauses = [], []
        for parameter in generics["params"]:
            name = parameter["name"]
            kind, inner = tagged(parameter["kind"])
            if inner.get("is_synthetic"):  # an `impl Trait` among the arguments, which is shown there
                continue
            default = inner.get("default")
            names.append(f"{name} = {self.type(default) if kind == 'type' else default}" if default else name)
            clauses += [f"{name}: {self.type(bound)}" for bound in inner.get("bounds", [])]
            clauses += [f"{name}: {lifetime}" for lifetime in inner.get("outlives", [])]
            clauses += [f"const {name}: {self.type(inner['type'])}"] if kind == "const" else []
        for _, inner in map(tagged, generics["where_predicates"]):
            clauses += [f"{self.type(inner['type'])}: {self.type(bound)}" for bound in inner.get("bounds", [])]
            clauses += [f"{inner['lifetime']}: {lifetime}" for lifetime in inner.get("outlives", [])]
        text = ", ".join(names) + listed(" where ", sorted(clauses))
        return f"<{text}>" if text else ""

    def function(self, function: Json) -> str:
        qualifiers = "async " * function["header"]["is_async"] + "unsafe " * function["header"]["is_unsafe"]
        inputs = function["sig"]["inputs"]
        kind = "method" if inputs and inputs[0][0] == "self" else "fn"
        call = self.call([each for _, each in inputs], function["sig"]["output"])
        return f"{qualifiers}{kind}{self.generics(function['generics'])}{call}"


class Reader:
    """Collects the facts of one crate."""

    def __init__(self, document: Json, syntax: Syntax) -> None:
        self.index = document["index"]
        self.syntax = syntax
        self.api = Api()
        self.public_ids: set[int] = set()

    def item(self, item_id: int) -> Json:
        return self.index[str(item_id)]

    def add_item(self, item: Json, path: str, owner: str = "Self") -> None:
        """Adds an item that users name as `path`. In an impl, `owner` is the type that `Self` stands for."""
        self.public_ids.add(item["id"])
        syntax, add = self.syntax, self.api.facts.add
        kind, inner = tagged(item["inner"])
        match kind:
            case "module":
                add(f"mod {path}")
                self.add_members(inner, path)
            case "function":
                add(f"{path}: " + re.sub(r"\bSelf\b", owner, syntax.function(inner)))
                if inner["header"]["is_const"]:
                    add(f"const on {path}")
            case "struct":
                add(f"{path}: struct{syntax.generics(inner['generics'])}")
                self.add_fields(item, inner["kind"], path)
            case "enum":
                add(f"{path}: enum{syntax.generics(inner['generics'])}")
                variants = self.add_children(inner["variants"], path)
                if "non_exhaustive" not in item["attrs"] and len(variants) == len(inner["variants"]):
                    add(f"all variants of {path}: {', '.join(sorted(variants))}")
            case "variant":
                add(f"{path}: {tagged(inner['kind'])[0]} variant")
                self.add_fields(item, inner["kind"], path)
            case "trait":
                self.add_trait(inner, path)
            case "struct_field":
                add(f"{path}: {syntax.type(inner)}")
            case "constant" | "assoc_const" | "static":
                add(f"{path}: {kind} " + re.sub(r"\bSelf\b", owner, syntax.type(inner["type"])))
            case "type_alias" | "assoc_type":
                meaning = syntax.type(inner["type"]) if inner["type"] else f"impl {syntax.bounds(inner['bounds'])}"
                add(f"{path}: type{syntax.generics(inner['generics'])} = {meaning}")
            case _:
                add(f"{path}: {kind}")

    def add_members(self, module: Json, path: str) -> None:
        for member in map(self.item, module["items"]):
            if is_hidden(member):
                continue
            use = member["inner"].get("use")
            if use is None:
                self.add_item(member, f"{path}::{member['name']}")
            elif str(use["id"]) not in self.index:
                self.api.facts.add(f"{path}::{use['name']}: use {self.syntax.name(use['id'])}")
            elif use["is_glob"]:
                self.add_members(self.item(use["id"])["inner"]["module"], path)
            else:
                self.add_item(self.item(use["id"]), f"{path}::{use['name']}")

    def add_children(self, ids: list[int], path: str, owner: str = "Self") -> list[str]:
        """Adds fields, variants or associated items, and returns their names."""
        children = [child for child in map(self.item, ids) if not is_hidden(child)]
        for child in children:
            self.add_item(child, f"{path}::{child['name']}", owner)
        return [child["name"] for child in children]

    def add_fields(self, item: Json, shape: Json, path: str) -> None:
        kind, inner = tagged(shape)
        if inner is None:
            ids, has_private = [], False
        elif kind == "tuple":
            ids, has_private = [each for each in inner if each is not None], None in inner
        else:
            ids, has_private = inner["fields"], inner["has_stripped_fields"]
        names = self.add_children(ids, path)
        # Users can build such a value and match all of it, so one more field would break them.
        if not has_private and len(names) == len(ids) and "non_exhaustive" not in item["attrs"]:
            self.api.facts.add(f"all fields of {path}: {kind} {{{', '.join(sorted(names))}}}")

    def add_trait(self, trait: Json, path: str) -> None:
        header = f"{'unsafe ' * trait['is_unsafe']}trait{self.syntax.generics(trait['generics'])}"
        self.api.facts.add(f"{path}: {header} {self.syntax.bounds(trait['bounds'])}".strip())
        if trait["is_dyn_compatible"]:
            self.api.facts.add(f"dyn {path}")
        self.add_children(trait["items"], path)
        default_keys = {"function": "has_body", "assoc_const": "value", "assoc_type": "type"}
        self.api.required[path] = set()
        for member in map(self.item, trait["items"]):
            kind, inner = tagged(member["inner"])
            if not inner[default_keys[kind]]:
                self.api.required[path].add(member["name"])

    def is_public(self, value: Json) -> bool:
        """Whether users can name all of this crate's types and traits that a piece of JSON refers to."""
        if isinstance(value, dict):
            if str(value.get("id")) in self.index and self.item(value["id"])["crate_id"] == 0:
                return value["id"] in self.public_ids and self.is_public(value["args"])
            return self.is_public(list(value.values()))
        return not isinstance(value, list) or all(map(self.is_public, value))

    def add_impl(self, impl: Json) -> None:
        # Rustdoc repeats each blanket impl for every type that it covers.
        if impl["blanket_impl"] or impl["is_negative"] or not self.is_public([impl["for"], impl["trait"]]):
            return
        owner, generics = self.syntax.type(impl["for"]), self.syntax.generics(impl["generics"])
        if impl["trait"] is None:
            # The lifetimes that an impl declares say nothing that its type does not.
            self.add_children(impl["items"], owner + (f" for{generics}" if " where " in generics else ""), owner)
        elif self.syntax.name(impl["trait"]["id"]).split("::")[-1] not in UNSTABLE_TRAITS:
            header = f"impl{generics} {self.syntax.path(impl['trait'])} for {owner}"
            self.api.facts.add(header)
            self.add_children([each for each in impl["items"] if "assoc_type" in self.item(each)["inner"]], header)
