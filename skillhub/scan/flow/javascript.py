"""JavaScript's and TypeScript's syntax, for the abstract interpreter."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Node

from skillhub.parse.decode import unescape
from skillhub.scan.facts import HOLE
from skillhub.scan.flow import folding
from skillhub.scan.flow.functions import Function
from skillhub.scan.flow.interpreter import Handler, Interpreter
from skillhub.scan.flow.scope import Scope
from skillhub.scan.flow.values import (
    NUMBER,
    UNKNOWN,
    Value,
    concat,
    either,
    mapping,
    opaque,
    sequence,
    sources_of,
)

_EXTENSIONS = ("", ".js", ".mjs", ".cjs", ".ts", ".tsx", "/index.js", "/index.ts")
_HOISTED = ("function_declaration", "generator_function_declaration")
_TYPES = (
    "comment",
    "type_annotation",
    "interface_declaration",
    "type_alias_declaration",
    "type_arguments",
    "regex",
)
_GLOBAL_OBJECTS = ("globalThis", "global", "window", "self")


class JavaScript(Interpreter):
    family = "javascript"

    def builtin(self, name: str) -> Value:
        if name in ("module", "exports"):
            top = self.scope
            while top.parent:
                top = top.parent
            return Value(scope=top) if name == "exports" else mapping({"exports": Value(scope=top)})
        return Value(ref=name)

    def member(self, value: Value, name: str, node: Node) -> Value:
        if value.ref in _GLOBAL_OBJECTS:
            return Value(ref=name)
        return (
            value
            if name in ("default", "promises") and value.ref
            else super().member(value, name, node)
        )

    def load_module(self, name: str) -> Value:
        if not name.startswith("."):
            return Value(ref=name.removeprefix("node:").removesuffix("/promises"))
        stems = dict.fromkeys([name, name.removesuffix(".js")])
        paths = [stem + extension for stem in stems for extension in _EXTENSIONS]
        scope = self.analysis.module(posixpath.dirname(self.unit.text.document.path), paths)
        exported = scope.names.get("default", UNKNOWN) if scope else UNKNOWN
        return Value(scope=scope, function=exported.function)

    def bind_parameters(
        self, function: Function, values: Sequence[Value], named: dict[str, Value]
    ) -> None:
        if function.instance is not None:
            self.scope.names["this"] = function.instance
        for position, parameter in enumerate(function.parameters):
            pattern = parameter.child_by_field_name("pattern") or parameter
            if pattern.type == "rest_pattern":
                value = sequence(values[position:])
            else:
                value = (
                    values[position] if position < len(values) else self.field(parameter, "value")
                )
            self.assign(pattern, value, declare=True)

    def assign(self, target: Node | None, value: Value, declare: bool) -> None:
        if target is None:
            return
        kind, parts = target.type, target.named_children
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            name = self.source(target)
            if declare:
                self.scope.names[name] = value
            else:
                self.set_name(self.scope.owner(name) or self.scope, name, value)
        elif kind == "member_expression" and self.source(target) == "module.exports":
            self.scope.names.update(value.fields or {"default": value})
        elif kind == "member_expression":
            self.store(parts[0], Value(self.source(parts[-1])), value)
        elif kind == "subscript_expression":
            self.store(parts[0], self.visit(parts[-1]), value)
        elif kind == "object_pattern":
            for part in parts:
                key = self.source(part.named_children[0] if part.named_children else part)
                found = value if part.type == "rest_pattern" else self.member(value, key, part)
                self.assign(part.child_by_field_name("value") or part, found, declare)
        elif kind == "array_pattern":
            for position, part in enumerate(parts):
                self.assign(
                    part, self.index(value, Value(str(position), ref=NUMBER), part), declare
                )
        elif kind.endswith("assignment_pattern"):
            self.assign(parts[0], either([value, self.field(target, "right")]), declare)
        elif parts:
            self.assign(parts[0], value, declare)

    def on_block(self, node: Node) -> Value:
        statements = node.named_children
        later = []
        for statement in statements:
            declared = statement.child_by_field_name("declaration") or statement
            if declared.type in _HOISTED:
                self.visit(statement)
            else:
                later.append(statement)
        for statement in later:
            self.visit(statement)
        return UNKNOWN

    def on_declarator(self, node: Node) -> Value:
        self.assign(node.child_by_field_name("name"), self.field(node, "value"), declare=True)
        return UNKNOWN

    def on_assignment(self, node: Node) -> Value:
        augmented = node.type.startswith("augmented")
        value = self.on_binary(node) if augmented else self.field(node, "right")
        self.assign(node.child_by_field_name("left"), value, declare=False)
        return value

    def on_for_in(self, node: Node) -> Value:
        target = node.child_by_field_name("left")
        return self.loop(node, lambda item: self.assign(target, item, declare=True))

    def on_import(self, node: Node) -> Value:
        module = self.load_module(self.field(node, "source").text)
        pending = node.named_children[:-1]
        while pending:
            part = pending.pop()
            if part.type == "import_specifier":
                names = [self.source(name) for name in part.named_children]
                self.scope.names[names[-1]] = self.member(module, names[0], part)
            elif part.type == "identifier":
                self.scope.names[self.source(part)] = module
            else:
                pending += part.named_children
        return UNKNOWN

    def on_export(self, node: Node) -> Value:
        value = either([self.visit(part) for part in node.named_children])
        if any(child.type == "default" for child in node.children):
            self.scope.names.update(value.fields or {"default": value})
        return UNKNOWN

    def on_function(self, node: Node, instance: Value | None = None) -> Value:
        listed = node.child_by_field_name("parameters")
        single = node.child_by_field_name("parameter")
        parameters = listed.named_children if listed else [single] if single else []
        value = self.define(node, [p for p in parameters if p.type != "comment"], instance)
        if node.type in _HOISTED:
            self.scope.names[self.source(node.child_by_field_name("name"))] = value
        return value

    def on_class(self, node: Node) -> Value:
        members = Scope()
        instance = Value(scope=members)
        self.scope.names[self.source(node.child_by_field_name("name"))] = instance
        body = node.child_by_field_name("body")
        for part in body.named_children if body else ():
            name = self.source(
                part.child_by_field_name("name") or part.child_by_field_name("property")
            )
            if part.type == "method_definition":
                members.names[name] = self.on_function(part, instance)
            else:
                members.names[name] = self.visit(part.child_by_field_name("value") or part)
        return instance

    def on_call(self, node: Node) -> Value:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        listed = node.child_by_field_name("arguments")
        is_tagged = listed is not None and listed.type == "template_string"
        arguments = [self.visit(listed)] if is_tagged else self.items(listed)
        return self.call(node, callee, arguments, {})

    def on_member(self, node: Node) -> Value:
        parts = node.named_children
        name = self.source(parts[-1])
        value = self.visit(parts[0])
        return UNKNOWN if name in ("length", "status", "ok") else self.member(value, name, node)

    def on_subscript(self, node: Node) -> Value:
        return self.index(self.field(node, "object"), self.field(node, "index"), node)

    def on_string(self, node: Node) -> Value:
        return Value(unescape(self.source(node)[1:-1]))

    def on_template(self, node: Node) -> Value:
        return concat(
            [
                self.visit(part)
                if part.type == "template_substitution"
                else Value(unescape(self.source(part)))
                for part in node.named_children
            ]
        )

    def on_binary(self, node: Node) -> Value:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = self.source(node.child_by_field_name("operator"))
        if operator == "^":
            return folding.xor(left, right, self.site(node))
        if computed := folding.arithmetic(operator, left, right):
            return computed
        if operator in ("+", "+="):
            return concat([left, right])
        if operator.rstrip("=") in ("||", "??", "&&"):
            return either([left, right])
        return opaque(sources_of([left, right])) if operator == "-" else UNKNOWN

    def on_ternary(self, node: Node) -> Value:
        self.field(node, "condition")
        return either([self.field(node, "consequence"), self.field(node, "alternative")])

    def on_object(self, node: Node) -> Value:
        fields: dict[str, Value] = {}
        rest = []
        for part in node.named_children:
            if part.type == "pair":
                key = part.named_children[0]
                name = (
                    self.source(key) if key.type == "property_identifier" else self.visit(key).text
                )
                fields[name if name not in fields else name + HOLE] = self.field(part, "value")
            elif part.type == "shorthand_property_identifier":
                fields[self.source(part)] = self.on_identifier(part)
            elif part.type == "method_definition":
                fields[self.source(part.child_by_field_name("name"))] = self.on_function(part)
            else:
                value = self.visit(part)
                fields.update(value.fields or {})
                rest += [] if value.fields else [value]
        return mapping(fields, rest)

    def on_last(self, node: Node) -> Value:
        return [UNKNOWN, *map(self.visit, node.named_children)][-1]

    def on_first(self, node: Node) -> Value:
        return self.visit(node.named_children[0])

    handlers: ClassVar[dict[str, Handler]] = {
        **dict.fromkeys(_TYPES, Interpreter.on_nothing),
        **dict.fromkeys(("program", "statement_block"), on_block),
        **dict.fromkeys(
            (
                "if_statement",
                "try_statement",
                "while_statement",
                "for_statement",
                "switch_statement",
            ),
            Interpreter.on_branches,
        ),
        **dict.fromkeys(
            (*_HOISTED, "function_expression", "generator_function", "arrow_function"), on_function
        ),
        **dict.fromkeys(("class_declaration", "class", "abstract_class_declaration"), on_class),
        **dict.fromkeys(("call_expression", "new_expression"), on_call),
        **dict.fromkeys(
            ("assignment_expression", "augmented_assignment_expression"), on_assignment
        ),
        **dict.fromkeys(("identifier", "this", "import"), Interpreter.on_identifier),
        **dict.fromkeys(("as_expression", "satisfies_expression"), on_first),
        **dict.fromkeys(("return_statement", "yield_expression"), Interpreter.on_return),
        "unary_expression": Interpreter.on_test,
        "sequence_expression": on_last,
        "variable_declarator": on_declarator,
        "for_in_statement": on_for_in,
        "import_statement": on_import,
        "export_statement": on_export,
        "member_expression": on_member,
        "subscript_expression": on_subscript,
        "string": on_string,
        "template_string": on_template,
        "binary_expression": on_binary,
        "ternary_expression": on_ternary,
        "array": Interpreter.on_sequence,
        "object": on_object,
        "number": Interpreter.on_number,
    }
