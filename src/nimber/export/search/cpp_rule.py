"""The functions of a C++ search that come from the rule. A target is packed into its key as it is computed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from nimber.export.lists.cpp_compiler import Compiler
from nimber.export.lists.cpp_loops import Body, arguments
from nimber.export.lists.cpp_types import LETTER, WORD, Items, Number, Row, Value, as_items, spelled
from nimber.export.lists.cpp_writer import Arithmetic, Needs, Scope, rendered, uses
from nimber.export.lists.plan import Function, Unsupported
from nimber.export.names import Names
from nimber.export.search.plan import Given, SearchPlan
from nimber.model.phrases import phrase
from nimber.rules.functions import SHAPE_FUNCTIONS
from nimber.rules.hoisting import constant_of
from nimber.rules.tree import Comprehension, Expr, Name, Op, is_star

_MOST_FACTORS = 16


def given_type(given: Given, largest: int) -> Number | Items:
    number = Number((0, largest))
    return WORD if given.is_word else Items(number) if given.form == "tuple" else number


class RuleWriter(Compiler):
    """It writes one function."""

    def __init__(self, plan: SearchPlan, names: Names, arithmetic: Arithmetic, needs: Needs) -> None:
        super().__init__(names, arithmetic, needs)
        self._plan, self._natural = plan, Number((0, arithmetic.largest))
        self._repeated = set()

    def _finished(self, head: str) -> str:
        return "\n".join([head + " {", *rendered(self.blocks[0], uses(self.blocks[0])), "}"])

    def _unpacked(self) -> Scope:
        """Read the names of the rule from `part`."""
        plan, rule = self._plan, self._plan.rule
        largest = self.arithmetic.largest
        scope = {name: Value(given.variable, given_type(given, largest)) for name, given in plan.given.items()}
        self.emit("Reader reader{part.key, 0};")
        for name in rule.bound:
            if name != rule.rest:
                value, call = Value(self.names[name], self._natural), "number"
            elif rule.letters is None:
                value, call = Value(self.names[name], Items(self._natural)), "rest<Int>"
            else:
                value, call = Value(self.names[name], WORD), "rest<Letter>"
            scope[name] = value
            self.emit(f"const {spelled(value.type)} {value.text} = reader.{call}();", variable=value.text)
        if plan.may_misfit and rule.rest is None:
            self.emit(f'if (reader.place < part.key.size()) refuse("{plan.misfit}");')
        elif plan.shape is not None and rule.rest is not None:
            with self.under(f"if ({scope[rule.rest].text}.size() != {plan.shape.size})"):
                self.emit(f'refuse("{plan.misfit}");')
        return scope

    def is_part(self) -> str:
        where = self._plan.rule.where
        if where is None:
            return "bool is_part(const Part& part) { return !part.is_negative; }"
        if self._plan.may_be_negative:
            self.emit("if (part.is_negative) return false;")
        scope = self._unpacked()
        self.emit(f"return {self.test(self._plan.prepared(where), scope)[0]};")
        return self._finished("bool is_part(const Part& part)")

    def goal_at(self) -> str:
        scope = self._unpacked()
        for index, goal in enumerate(self._plan.rule.goals):
            self.emit(f"if ({self.test(self._plan.prepared(goal.test), scope)[0]}) return {index};")
        self.emit("return GOALS;")
        return self._finished("// The first goal that holds.\nint goal_at(const Part& part)")

    def moves(self) -> str:
        plan, scope = self._plan, self._unpacked()
        self.emit(f"{'Parts' if plan.splits else 'Part'} next;", variable="next")
        tested = "" if not plan.can_drop else "are_parts(next) && " if plan.splits else "is_part(next) && "

        def offer(target: Expr, inner: Scope) -> None:
            if plan.splits:
                self.emit("next.clear();")
                self._pack_sum(target, inner, "next")
            else:
                self._pack(target, inner, "next.clear()")
            self.emit(f"if ({tested}visit(next)) return true;")

        for clause in plan.moves():
            self._steps(clause.steps, scope, partial(offer, clause.item), None)
        self.emit("return false;" if plan.rule.clauses else "return (void)visit, false;")
        head = "template <class Visit> bool moves(const Part& part, Visit visit)"
        return self._finished(f"// Calls visit with what each move leaves, until it returns true.\n{head}")

    def by_law(self, law: Function) -> str:
        scope = self._unpacked()
        call = f"{law.name}({', '.join(self.value(Name(name), scope).text for name in self._plan.header.names)})"
        self.emit(f"return {'!' if law.is_test else ''}{call};")
        return self._finished("Int solve(const Part& part)")

    def text_of(self) -> str:
        header, scope = self._plan.header, self._unpacked()
        self.emit("std::string text;")
        for name in header.numbers:
            self.emit(f'text += " " + decimal_text({self.value(Name(name), scope).text});')
        if header.rest is not None:
            rest = self.value(Name(header.rest), scope).text
            if header.letters is None:
                self.emit(f'for (Int each_item : {rest}) text += " " + decimal_text(each_item);')
            else:
                self.emit(f'text += " " + word_text({rest});')
        self.emit('return text.empty() ? "()" : text.substr(1);')
        return self._finished("std::string text_of(const Part& part)")

    def stones_of(self, records: frozenset[int]) -> str:
        header, scope = self._plan.header, self._unpacked()
        rest = None if header.rest is None else self.value(Name(header.rest), scope).text
        if header.letters is not None:
            self.emit(f"return {{{rest}.size()}};")
        else:
            names = (name for place, name in enumerate(header.numbers) if place not in records)
            self.emit(f"std::vector<Int> stones = {{{', '.join(self.value(Name(n), scope).text for n in names)}}};")
            if rest is not None:
                self.emit(f"for (Int each_item : {rest}) stones.push_back(each_item);")
            self.emit("return stones;")
        return self._finished("std::vector<Int> stones_of(const Part& part)")

    def answer(self) -> str:
        """`is_p`, `grundy` or `add_parts`, of what a case holds."""
        plan, signature, answer = self._plan, self._plan.entry.signature, self._plan.entry.answer
        scope = self.arguments(signature)
        for given in plan.given.values():
            value = self.value(signature.prepared(given.value), scope)
            type = given_type(given, self.arithmetic.largest)
            value = self.number(value) if isinstance(type, Number) else self.converted(value, type)
            self.emit(f"{given.variable} = {value.text};")
        self.emit(f"{'Parts' if plan.opens_sum else 'Part'} start;")
        (self._pack_sum if plan.opens_sum else self._pack)(signature.prepared(answer.body), scope, "start")
        if plan.can_drop:
            self.emit(f'if (!{"are_parts" if plan.opens_sum else "is_part"}(start)) refuse("not a position");')
        if plan.replying is not None:
            many = "position.insert(position.end(), start.begin(), start.end());"
            self.emit(many if plan.opens_sum else "position.push_back(start);")
            return self.defined(answer, scope, "void add_parts(Parts& position, ")
        result = "solve(joined(Parts(), start))" if plan.whole else "solve(start)"
        if plan.opens_sum and not plan.whole:
            self.emit("int total = 0;")
            self.emit("for (const Part& part : start) total ^= solve(part);")
            result = "total"
        self.emit(f"return {result} == 0;" if answer.is_test else f"return {result};")
        return self.defined(answer, scope)

    # Targets

    def _either(self, choice: Op, scope: Scope, into: str, *, is_sum: bool) -> None:
        heads = f"if ({self.test(choice.args[0], scope)[0]})", "else"
        for head, way in zip(heads, choice.args[1:], strict=True):
            with self.under(head):
                (self._pack_sum if is_sum else self._pack)(way, scope, into)

    def _pack_sum(self, target: Expr, scope: Scope, into: str) -> None:
        match target:
            case Op("if"):
                self._either(target, scope, into, is_sum=True)
            case Op("star", (parts,)):
                self._pack_sum(parts, scope, into)
            case Op("[]", items):
                for item in items:
                    if is_star(item):
                        self._pack_sum(item, scope, into)
                    else:
                        self._pack(item, scope, f"added({into})")
            case Comprehension(part, steps):
                self._steps(steps, scope, lambda inner: self._pack(part, inner, f"added({into})"), None)
            case _:
                value = self.value(target, scope)
                if isinstance(value.type, Items) and value.type.kind == "list":
                    self._through(value, lambda part: self._pack_value(part, f"added({into})"), "piece", None)
                else:
                    self._pack_value(value, f"added({into})")

    def _pack(self, part: Expr, scope: Scope, into: str) -> None:
        if isinstance(part, Op) and part.op == "if":
            self._either(part, scope, into, is_sum=False)
        elif not isinstance(part, Op) or part.op != "()":
            self._pack_value(self.value(part, scope), into)
        elif self._plan.rule.letters is not None and part.args and not any(map(is_star, part.args)):
            numbers = [self.value(item, scope) for item in part.args[:-1]]
            self._pack_word(numbers, [self.value(piece, scope) for piece in _added(part.args[-1])], into)
        elif self._plan.rule.letters is not None:
            raise Unsupported(phrase("the target of a word is put together with a star"))
        else:
            self._pack_numbers([(is_star(item), self._spread(item, scope)) for item in part.args], into)

    def _spread(self, item: Expr, scope: Scope) -> Value:
        if isinstance(item, Op) and item.op == "star":
            return self.sequence(self.value(item.args[0], scope))
        return self.value(item, scope)

    def _pack_value(self, part: Value, into: str) -> None:
        has_word = self._plan.rule.letters is not None
        if isinstance(part.type, Items) and part.type != WORD:
            if has_word or part.type.kind != "tuple":
                raise Unsupported(
                    phrase("a {kind} of unknown length stands where a position is needed", kind=part.type.kind)
                )
            self._pack_numbers([(True, part)], into)
            return
        fields = self.fields(part) if isinstance(part.type, Row) else [part]
        if has_word:
            self._pack_word(fields[:-1], fields[-1:], into)
        else:
            self._pack_numbers([(False, field) for field in fields], into)

    def _pack_numbers(self, items: Sequence[tuple[bool, Value]], into: str) -> None:
        """Each item says whether it is a run of coordinates."""
        calls = []
        for is_run, value in items:
            if not isinstance(as_items(value.type).each if is_run else value.type, Number):
                raise Unsupported(phrase("a coordinate of a target is not a number"))
            calls.append(f".{'numbers' if is_run else 'number'}({value.text})")
        if not any(is_run for is_run, _ in items):
            self._require_width(len(items))
        self._chain_calls(into, calls)

    def _pack_word(self, numbers: Sequence[Value], pieces: Sequence[Value], into: str) -> None:
        if any(piece.type not in (LETTER, WORD) for piece in pieces):
            raise Unsupported(phrase("a target does not end in a word"))
        self._require_width(len(numbers) + 1)
        calls = [f".number({self.number(value).text})" for value in numbers]
        calls += [f".{'letter' if piece.type == LETTER else 'letters'}({piece.text})" for piece in pieces]
        self._chain_calls(into, calls)

    def _require_width(self, count: int) -> None:
        if self._plan.width not in (None, count) or count < len(self._plan.rule.names):
            raise Unsupported(phrase("a target has more or fewer coordinates than a position"))

    def _chain_calls(self, into: str, calls: list[str]) -> None:
        if calls or not into.isidentifier():
            self.emit(f"{into}{''.join(calls)};")

    # What only a search has code for

    def _value(self, expr: Expr, scope: Scope) -> Value:
        match expr:
            case Op("as_part" | "as_parts", (target,)):
                return self.value(target, scope)
            case Op("partitions", (total,)):
                size = self.number(self.value(total, scope))
                return Value(f"partitions({size.text})", Items(Items(Number((1, max(size.bounds[1], 1))))))
            case Op("product") if not _has_few_factors(expr):
                plain, repeat = arguments(expr)
                factors = self.display(plain, scope, "tuple")
                type = Items(Items(as_items(as_items(factors.type).each).item))
                text = self.converted(factors, type).text
                if repeat is not None:
                    text = f"repeated({text}, natural({self.number(self.value(repeat, scope)).text}))"
                return Value(f"product({text})", Items(type.item, "generator"))
            case Op(name, args) if name in SHAPE_FUNCTIONS:
                assert self._plan.shape is not None
                cell = Number((-1 if name == "parent" else 0, self._plan.shape.size - 1))
                listed = ", ".join(self.number(self.value(arg, scope)).text for arg in args)
                return Value(f"{name}({listed})", Items(cell) if SHAPE_FUNCTIONS[name].rank else cell)
        return super()._value(expr, scope)

    def each(self, values: Expr, scope: Scope, body: Body, stem: str = "item", until: str | None = None) -> None:
        if isinstance(values, Op) and values.op == "product" and not _has_few_factors(values):
            self._through(self.value(values, scope), body, stem, until)
        else:
            super().each(values, scope, body, stem, until)


def _has_few_factors(product: Op) -> bool:
    """Whether it can be written as loops inside each other."""
    plain, keyword = arguments(product)
    repeat = 1 if keyword is None else constant_of(keyword)
    return repeat is not None and 0 < len(plain) * repeat <= _MOST_FACTORS and not any(map(is_star, plain))


def _added(word: Expr) -> list[Expr]:
    if isinstance(word, Op) and word.op == "+":
        return [piece for side in word.args for piece in _added(side)]
    return [word]
