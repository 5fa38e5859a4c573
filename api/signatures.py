"""Spells the types, bounds and functions of rustdoc's JSON as Rust."""

from collections.abc import Callable, Iterable
from typing import Any

Json = Any

# Stands for a type or trait that no user can name.
PRIVATE = "{private}"


def variant_of(value: Json) -> tuple[str, Json]:
    """The name and content of a Rust enum's value, as serde writes it."""
    if isinstance(value, str):
        return value, None
    [(name, content)] = value.items()
    return name, content


def enclosed(start: str, parts: Iterable[str], end: str = "", between: str = ", ") -> str:
    """Nothing, if there are no parts."""
    text = between.join(parts)
    return f"{start}{text}{end}" if text else ""


class Speller:
    """Leaves out what a caller cannot depend on, such as the names of a function's parameters."""

    def __init__(self, name_of: Callable[[int], str]) -> None:
        self.name_of = name_of

    def type(self, value: Json) -> str:
        match variant_of(value):
            case ("generic" | "primitive", name):
                return str(name)
            case ("resolved_path", path):
                return self.path(path)
            case ("tuple", [only]):
                return f"({self.type(only)},)"
            case ("tuple", members):
                return f"({', '.join(map(self.type, members))})"
            case ("slice", element):
                return f"[{self.type(element)}]"
            case ("array", array):
                return f"[{self.type(array['type'])}; {array['len']}]"
            case ("borrowed_ref", reference):
                return self._reference(reference) + self.type(reference["type"])
            case ("impl_trait", bounds):
                return self.bounds("impl ", bounds)
            case ("dyn_trait", dyn):
                traits = [self._trait_bound(each) for each in dyn["traits"]]
                return enclosed("dyn ", filter(None, [*traits, dyn["lifetime"]]), between=" + ")
            case ("function_pointer", pointer):
                signature = pointer["sig"]
                inputs = [self.type(each) for _, each in signature["inputs"]]
                return "fn" + self._call(inputs, signature["output"])
            case ("qualified_path", path):
                return f"{self.type(path['self_type'])}::{path['name']}"
            case (kind, _):
                raise NotImplementedError(f"a type of the kind {kind}")
        raise AssertionError

    def path(self, path: Json) -> str:
        name = self.name_of(path["id"])
        return name if name == PRIVATE else name + self._arguments(path["args"])

    def bounds(self, start: str, bounds: Json) -> str:
        """Sorted, since their order means nothing."""
        return enclosed(start, sorted(filter(None, map(self._bound, bounds))), between=" + ")

    def parameters(self, generics: Json) -> str:
        return enclosed("<", filter(None, map(self._parameter, generics["params"])), ">")

    def where(self, generics: Json) -> str:
        return enclosed(" where ", sorted(map(self._predicate, generics["where_predicates"])))

    def function(self, name: str, function: Json) -> str:
        header, generics, signature = function["header"], function["generics"], function["sig"]
        words = [word for word in ("const", "async", "unsafe") if header[f"is_{word}"]]
        inputs = [
            self.type(each).replace("Self", "self") if parameter == "self" else self.type(each)
            for parameter, each in signature["inputs"]
        ]
        rest = self.parameters(generics) + self._call(inputs, signature["output"])
        return " ".join([*words, "fn", name]) + rest + self.where(generics)

    def _call(self, inputs: list[str], output: Json) -> str:
        return f"({', '.join(inputs)})" + (f" -> {self.type(output)}" if output else "")

    def _reference(self, reference: Json) -> str:
        words = [reference["lifetime"], "mut" if reference["is_mutable"] else None]
        return "&" + "".join(f"{word} " for word in words if word)

    def _arguments(self, arguments: Json) -> str:
        if arguments is None:
            return ""
        kind, content = variant_of(arguments)
        if kind == "parenthesized":
            return self._call([self.type(each) for each in content["inputs"]], content["output"])
        given = map(self._argument, content["args"])
        return enclosed("<", [*given, *map(self._constraint, content["constraints"])], ">")

    def _argument(self, argument: Json) -> str:
        kind, content = variant_of(argument)
        if kind == "type":
            return self.type(content)
        return str(content if kind == "lifetime" else content["expr"])

    def _constraint(self, constraint: Json) -> str:
        kind, content = variant_of(constraint["binding"])
        rule = f" = {self._argument(content)}" if kind == "equality" else self.bounds(": ", content)
        return f"{constraint['name']}{rule}"

    def _bound(self, bound: Json) -> str:
        kind, content = variant_of(bound)
        if kind == "trait_bound":
            return self._trait_bound(content)
        # The third kind is `use<…>`, which only narrows what an `impl Trait` borrows.
        return str(content) if kind == "outlives" else "use<..>"

    def _trait_bound(self, bound: Json) -> str:
        lifetimes = enclosed("for<", map(self._parameter, bound["generic_params"]), "> ")
        maybe = "?" if bound.get("modifier") == "maybe" else ""
        return lifetimes + maybe + self.path(bound["trait"])

    def _parameter(self, parameter: Json) -> str:
        name, (kind, content) = str(parameter["name"]), variant_of(parameter["kind"])
        if kind == "lifetime":
            return name + enclosed(": ", content["outlives"], between=" + ")
        if kind == "const":
            default = f" = {content['default']}" if content["default"] else ""
            return f"const {name}: {self.type(content['type'])}{default}"
        if content["is_synthetic"]:
            return ""
        default = f" = {self.type(content['default'])}" if content["default"] else ""
        return name + self.bounds(": ", content["bounds"]) + default

    def _predicate(self, predicate: Json) -> str:
        kind, content = variant_of(predicate)
        if kind == "lifetime_predicate":
            return f"{content['lifetime']}: {' + '.join(content['outlives'])}"
        return self.type(content["type"]) + self.bounds(": ", content["bounds"])
