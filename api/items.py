"""Turns rustdoc's JSON into one line for each public item.

A line holds all that would break a user if it changed. So a struct or enum that cannot grow names
its members in its own line, and a trait names what an implementation must have.
"""

from collections import deque
from collections.abc import Iterator

from signatures import PRIVATE, Json, Speller, enclosed, variant_of

FACADE = "nuclear_ros"
PRELUDE = {
    *("Box", "Option", "String", "Vec"),
    *("AsRef", "Clone", "Copy", "Debug", "Default", "Eq", "Ord", "PartialEq", "PartialOrd"),
    *("Fn", "FnMut", "FnOnce", "From", "Into", "IntoIterator", "Iterator", "TryFrom"),
    *("Send", "Sized", "Sync"),
}
# The other auto traits follow from private fields, and are not promised.
AUTO_TRAITS = {"Send", "Sync"}
# Every generated type has the same traits but for `Copy`, so these stand for them all.
GENERATED_TRAITS = {"Copy", "interfaces::RosMessage", "interfaces::RosService"}


def prefix_of(crate: str) -> str:
    """An item is named by its path from the facade, whichever inner crate holds it."""
    part = crate.removeprefix(FACADE).removeprefix("_")
    return "" if part in ("", "core", "derive") else f"{part}::"


class Crate:
    """One crate's JSON, and the public paths of its items."""

    def __init__(self, document: Json) -> None:
        self.index = {int(key): item for key, item in document["index"].items()}
        self.defined_at = {int(key): tuple(it["path"]) for key, it in document["paths"].items()}
        self.name = str(self.index[document["root"]]["name"])
        # The shortest path of each item.
        self.paths: dict[int, str] = {}
        # Its other paths, and those of items from other crates.
        self.aliases: list[tuple[str, int]] = []
        modules = deque([(prefix_of(self.name), document["root"])])
        while modules:
            prefix, module = modules.popleft()
            for name, item in self._members(module):
                if item in self.paths or item not in self.index:
                    self.aliases.append((prefix + name, item))
                    continue
                self.paths[item] = prefix + name
                if "module" in self.index[item]["inner"]:
                    modules.append((f"{prefix}{name}::", item))

    def _members(self, module: int) -> Iterator[tuple[str, int]]:
        for item in self.index[module]["inner"]["module"]["items"]:
            match variant_of(self.index[item]["inner"]):
                case ("use", {"is_glob": True, "id": target}) if target in self.index:
                    yield from self._members(target)
                case ("use", use):
                    yield "*" if use["is_glob"] else use["name"], use["id"]
                case _:
                    yield self.index[item]["name"], item


class Listing:
    """The lines of one crate, which may name the items of the others."""

    def __init__(self, crate: Crate, library: list[Crate]) -> None:
        self.crate = crate
        self.public = {
            other.defined_at[item]: path
            for other in library
            for item, path in other.paths.items()
            if item in other.defined_at
        }
        self.spell = Speller(self._name_of)

    def lines(self) -> set[str]:
        lines = {f"use {self._name_of(item)} as {path}" for path, item in self.crate.aliases}
        for item, path in self.crate.paths.items():
            lines.update(self._item(path, self.crate.index[item]))
        for item in self.crate.index.values():
            if "impl" in item["inner"]:
                lines.update(self._implementation(item))
        return lines

    def _name_of(self, item: int) -> str:
        defined_at = self.crate.defined_at.get(item)
        if item in self.crate.paths or defined_at is None:
            return self.crate.paths.get(item, PRIVATE)
        crate, name = defined_at[0], defined_at[-1]
        if len(defined_at) == 1:
            return str(crate)
        if crate.startswith(FACADE):
            return self.public.get(defined_at, PRIVATE)
        if crate not in ("alloc", "core", "std"):
            return f"{crate.removesuffix('_core')}::{name}"
        if name in PRELUDE or defined_at[1:] == ("result", "Result"):
            return str(name)
        return f"std::{defined_at[1]}::{name}"

    def _item(self, path: str, item: Json) -> Iterator[str]:
        spell = self.spell
        match variant_of(item["inner"]):
            case ("module", _):
                yield f"mod {path}"
            case ("macro", _):
                yield f"macro {path}!"
            case ("proc_macro", macro):
                yield f"{macro['kind']} {path}{enclosed(' with ', macro['helpers'])}"
            case ("function", function):
                yield spell.function(path, function)
            case ("constant" | "assoc_const", constant):
                yield f"const {path}: {spell.type(constant['type'])}"
            case ("struct_field", field):
                yield f"field {path}: {spell.type(field)}"
            case ("type_alias" | "assoc_type", alias):
                bounds = spell.bounds(": ", alias.get("bounds", []))
                value = f" = {spell.type(alias['type'])}" if alias["type"] else ""
                yield f"type {path}{spell.parameters(alias['generics'])}{bounds}{value}"
            case ("struct", struct):
                yield from self._with_members("struct", path, item, *fields_of(struct["kind"]))
            case ("variant", variant):
                yield from self._with_members("variant", path, item, *fields_of(variant["kind"]))
            case ("enum", enum):
                members, has_hidden = enum["variants"], enum["has_stripped_variants"]
                yield from self._with_members("enum", path, item, members, has_hidden)
            case ("trait", trait):
                yield from self._trait(path, trait)
            case (kind, _):
                raise NotImplementedError(f"{path}, an item of the kind {kind}")

    def _with_members(
        self, keyword: str, path: str, item: Json, ids: list[int], has_hidden: bool
    ) -> Iterator[str]:
        members = [self.crate.index[each] for each in ids]
        can_grow = has_hidden or "non_exhaustive" in item["attrs"]
        names = [".."] if can_grow else [member["name"] for member in members]
        generics = variant_of(item["inner"])[1].get("generics")
        parameters = (
            self.spell.parameters(generics) + self.spell.where(generics) if generics else ""
        )
        yield f"{keyword} {path}{parameters}{enclosed(' { ', names, ' }')}"
        for member in members:
            yield from self._item(f"{path}::{member['name']}", member)

    def _trait(self, path: str, trait: Json) -> Iterator[str]:
        members = [self.crate.index[each] for each in trait["items"]]
        parameters = self.spell.parameters(trait["generics"])
        bounds = self.spell.bounds(": ", trait["bounds"]) + self.spell.where(trait["generics"])
        is_sealed = PRIVATE in bounds
        required = [member["name"] for member in members if is_required(member) and not is_sealed]
        yield f"trait {path}{parameters}{bounds}{enclosed(' { ', sorted(required), ' }')}"
        if trait["is_dyn_compatible"]:
            yield f"dyn {path}"
        for member in members:
            yield from self._item(f"{path}::{member['name']}", member)

    def _implementation(self, item: Json) -> Iterator[str]:
        block, spell = item["inner"]["impl"], self.spell
        if block["blanket_impl"] or block["is_negative"]:
            return
        own, trait = spell.type(block["for"]), spell.path(block["trait"]) if block["trait"] else ""
        if PRIVATE in own + trait or trait == "std::marker::StructuralPartialEq":
            return
        if block["is_synthetic"] and trait not in AUTO_TRAITS:
            return
        is_generated = own.startswith(("interfaces::msg::", "interfaces::srv::"))
        is_by_hand = item["span"] and item["span"]["filename"].startswith(f"{FACADE}/")
        if is_generated and trait and not is_by_hand and trait not in GENERATED_TRAITS:
            return

        parameters, where = spell.parameters(block["generics"]), spell.where(block["generics"])
        members = [self.crate.index[each] for each in block["items"]]
        if trait:
            # A word's `State` is its own affair.
            types = [it for it in members if "assoc_type" in it["inner"] and it["name"] != "State"]
            values = [line for it in types for line in self._item(it["name"], it)]
            yield f"impl{parameters} {trait} for {own}{where}{enclosed(' { ', values, ' }', '; ')}"
        else:
            context = enclosed(" in impl", [parameters + where] if parameters else [])
            for member in members:
                yield from (
                    line + context for line in self._item(f"{own}::{member['name']}", member)
                )


def fields_of(shape: Json) -> tuple[list[int], bool]:
    """The public fields of a struct or variant, and whether it has others."""
    kind, content = variant_of(shape)
    if kind == "tuple":
        return [field for field in content if field is not None], None in content
    return (content["fields"], content["has_stripped_fields"]) if content else ([], False)


def is_required(member: Json) -> bool:
    kind, content = variant_of(member["inner"])
    return not content[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]]
