"""Random statements whose threads meet in step, and never race."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

# How widely the threads that reach a statement agree on having reached it.
BLOCK, WARP, THREAD = range(3)


@dataclass(frozen=True)
class Context:
    level: int = BLOCK
    depth: int = 0
    mask: str | None = "0xffffffffu"  # The lanes that get here together, if they can be named.
    loop: int | None = None  # The level of the innermost loop's body.
    leave: str = ""  # Ends the thread or the helper.
    leave_level: int = THREAD
    counters: tuple[tuple[str, int], ...] = ()


Maker = Callable[[Context], str]


class Statements:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = seed * 1000
        self.helpers: list[str] = []
        self.warps = self.barriers = self.large = False
        self.partner = "t"

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def number(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def index(self, at: Context, level: int = THREAD) -> str:
        """A small signed value, often affine in the thread."""
        terms = ["k", "(int)blockIdx.x", "(int)blockIdx.y", "size", str(self.number(0, 40))]
        terms += [name for name, varies in at.counters if varies <= level] * 3
        if level == WARP:
            terms += ["warp"] * 6
        if level == THREAD:
            terms += ["t", "g", "x", "lane", "(int)threadIdx.x", "(int)threadIdx.y", "t % 16", "t / 8"] * 2
        text = self.pick(*terms)
        if self.number(0, 5) == 0:
            text = self.coordinate(f"({text} + {self.number(-3, 3)})")
        elif self.number(0, 2) == 0:
            text = f"{self.pick('-1', '2', '3', '-2', '4')} * ({text})"
        while self.number(0, 2) == 0:
            text += f" {self.pick('+', '-')} {self.pick(*terms)}"
        return f"({text})"

    def coordinate(self, position: str) -> str:
        """A part of a flat index, or a position that is clamped or wrapped."""
        width = self.pick("(n / 16)", "(n / 16)", "n", "20", "100", "k")
        return self.pick(
            f"QUOTIENT({position}, {width})",
            f"REMAINDER({position}, {width})",
            f"(int)REMAINDER((size_t){position}, {width})",
            f"QUOTIENT(REMAINDER({position}, n / 2), {width})",
            f"REMAINDER({position} + {width}, {width})",
            f"({position} & 63)",
            f"min(max({position}, 0), {width} - 1)",
        )

    def condition(self, at: Context, level: int) -> str:
        kind = self.number(0, 9)
        if kind == 0:
            return f"({self.condition(at, level)} {self.pick('&&', '||')} {self.condition(at, level)})"
        if kind == 1:
            return f"in[(unsigned){self.index(at, level)} % 997] % 3 != 0"
        if kind <= 3 and level == THREAD:
            return f"{self.value(at, 1)} % {self.number(2, 5)} {self.pick('==', '!=')} 0"
        cast = self.pick("", "", "", "(unsigned)", "(long)", "(size_t)(unsigned)")
        limit = self.pick("n", "k", "0", "32", "64", str(self.number(-5, 70)), self.index(at, BLOCK))
        operator = self.pick("<", "<", "<=", ">", ">=", "==", "!=")
        return f"{cast}{self.index(at, level)} {operator} {cast}{limit}"

    def value(self, at: Context, depth: int = 2) -> str:
        kind = self.number(0, 11) if depth else 0
        if kind <= 2:
            return self.pick("a", "b", "c", "pair.low", "seed", "few[1]", f"(unsigned){self.index(at)}")
        left, right = self.value(at, depth - 1), self.value(at, depth - 1)
        if kind <= 6:
            return f"({left} {self.pick('+', '-', '*', '^', '|', '&')} {right})"
        if kind == 7:
            return self.pick(f"SHIFTED({left}, {right} % 40)", f"({left} / ({right} | 1))", f"min({left}, {right})")
        if kind == 8:
            return f"({self.condition(at, self.number(BLOCK, THREAD))} ? {left} : {right})"
        if kind == 9:
            return f"few[{left} % 4]"
        where = self.index(at)
        guard = self.pick(f"{where} >= 0 && {where} < n", f"(unsigned){where} < (unsigned)n")
        return f"({guard} ? in[{self.pick('', '(unsigned)')}{where}] : {left})"

    def simple(self, at: Context) -> str:
        value = self.value(at)
        choices = [f"{target} {self.pick('=', '+=', '^=')} {value};" for target in ("a", "b", "c")]
        choices += [
            f"few[(unsigned){self.index(at, self.number(BLOCK, THREAD))} % 4] += {value};",
            f"pair.pick({self.condition(at, THREAD)}) += {value};",
            f"out[16 + 1536 * {self.number(1, 2)} + g] += {value};",
            f"out[16 + 1536 * 4 - 1 - g] ^= {value};",
            f"atomicAdd(&out[{self.pick('0', '1 + a % 7', '1 + blockIdx.x')}], {value});",
            f"atomicAdd(&sums[{self.pick('0', 'a % 16', 't % 16')}], {value});",
            f"atomicMax(&out[8], {value});",
            "{ const unsigned ticket = atomicAdd(&out[9], 1); atomicAdd(&out[10], ticket * ticket); }",
            self.dot_product(),
            self.sum_in_memory(at),
            self.own_row(at),
            self.record(at),
            self.narrow(at),
            self.permuted(at),
            self.stencil(),
        ]
        if self.large:
            choices.append(f"many[{self.value(at, 1)} % 300] += {value}, a += many[{self.value(at, 1)} % 300];")
        return self.pick(*choices)

    def dot_product(self) -> str:
        """Each thread sums a row of its own. The terms are small, so that the sum is exact."""
        total, step = self.name("total"), self.name("j")
        loop = f"for (int {step} = 0; {step} < n / 20; ++{step}) {total} += in[t % 90 * k + {step}] % 8;"
        return f"{{ float {total} = 0; {loop} b = UNSIGNED(b + {total}); }}"

    def sum_in_memory(self, at: Context) -> str:
        step, slot = self.name("j"), f"out[16 + 1536 * {self.number(1, 2)} + g]"
        term = self.pick(f"in[t % 90 * k + {step}]", f"in[t + {step}]", f"{slot} >> 3", self.value(at, 1))
        update = self.pick(f"{slot} += {term};", f"if ({slot} < ({term})) {slot} = {term};")
        return f"for (int {step} = 0; {step} < n / 30; ++{step}) {update}"

    def own_row(self, at: Context) -> str:
        step = self.name("j")
        store = f"out[16 + 1536 * 6 + g * k + {step}] = in[t % 90 * k + {step}] + {self.value(at, 1)};"
        return f"for (int {step} = 0; {step} < k; ++{step}) {store}"

    def record(self, at: Context) -> str:
        """Some of the fields of one record, or a few neighbouring words."""
        where = self.pick("t % 200", "a % 200", "threadIdx.x % 200", "threadIdx.x / 2", f"{self.value(at, 1)} % 200")
        if self.number(0, 1):
            pointer = f"((const {self.pick('uint4', 'int3', 'uchar4', 'short4', 'char4')} *)in + ({where}))"
            parts = [f"{pointer}->{field}" for field in self.random.sample("xyz", self.number(1, 3))]
        else:
            start = self.pick(where, "3 * t", "threadIdx.x * k % 900")
            parts = [f"in[{start} + {offset}]" for offset in self.random.sample(range(9), self.number(2, 7))]
        return "{ " + " ".join(f"c = c * 3 + {part};" for part in parts) + " }"

    def narrow(self, at: Context) -> str:
        kind, small = self.pick("unsigned char", "signed char", "unsigned short", "short"), self.name("small")
        load = f"((const {kind} *)in)[x + {self.number(0, 9)}]"
        word = "(out + 16 + 1536 + g)"
        fields = [f"((uchar4 *){word})->{to} = ((uchar4 *){word})->{self.pick(*'xyzw')} + b;" for to in "xyzw"]
        return self.pick(
            f"{{ {kind} {small} = {load}; if ({self.condition(at, THREAD)}) {small} += a; b += {small}; }}",
            f"a = UNSIGNED(a + ({load} * 0.5f + 40000));",
            f"(({kind} *)(out + 16 + 1536 * 4))[g * 2 / sizeof({kind})] = {self.value(at)};",
            f"((unsigned char *)(out + 16 + 1536 * 5))[g] = {self.value(at)};",
            f"*(short2 *){word} = make_short2(a, {self.value(at, 1)});",
            f"{{ {' '.join(fields)} }}",
        )

    def permuted(self, at: Context) -> str:
        """Each thread owns the slots of its partner."""
        place = f"g - t + {self.partner}"
        own = self.pick(f"out[16 + 1536 * 11 + {place}]", f"((unsigned long *)(out + 16 + 1536 * 12))[{place}]")
        one, other, copy = self.name("kept"), self.name("kept"), "out[16 + 1536 + g]"
        arms = [
            f"{{ if (a {order} {own}) {{ unsigned {kept} = a + 1; {copy} = {own}; {own} = {kept}; }} }}"
            for order, kept in ((">", one), ("<", other))
        ]
        swap = f"if ({self.condition(at, THREAD)}) {arms[0]} else {arms[1]}"
        return self.pick(f"{own} += {self.value(at)};", swap)

    def stencil(self) -> str:
        y, x, width = self.name("y"), self.name("x"), self.pick("20", "(n % 20)")
        load = f"in[(threadIdx.y + {y}) * {width} + threadIdx.x + {x}]"
        return f"for (int {y} = 0; {y} < 5; ++{y}) for (int {x} = 0; {x} < 4; ++{x}) b += {load} * ({x} + 2 * {y});"

    def tile_product(self, at: Context) -> str:
        """Reads all of the tile many times, at a stride."""
        step, stride = self.name("j"), self.random.choice([2, 3, 4, 7, 8])
        along = self.pick("lane", "t % 16", "threadIdx.x % 32")
        load = self.pick(f"shared[{along} * {stride} + {step} % 8]", f"tile[t % 16][{step} % 16]")
        return (
            f"for (int {step} = t; {step} < 256; {step} += size) shared[{step}] = {step} + {self.value(at, 1)};\n"
            f"__syncthreads();\n"
            f"for (int {step} = 0; {step} < {self.pick('32', 'n / 9')}; ++{step}) b = b * 3 + {load};\n"
            f"__syncthreads();"
        )

    def barrier(self, at: Context) -> str:
        if self.number(0, 4) == 0:
            return self.tile_product(at)
        if self.number(0, 3) == 0:
            return f"c += __syncthreads_{self.pick('count', 'and', 'or')}({self.condition(at, THREAD)});"
        near = self.pick("max(t - 1, 0)", "min(t + k, size - 1)", "(t ^ 1 << k) < size ? t ^ 1 << k : t", "t / 2")
        source = self.pick("size - 1 - t", "0", f"(unsigned){self.index(at)} % size", near)
        own, other = self.pick("shared[t]", "tile[t / 16][t % 16]"), self.pick("shared", "tile[0]", "(tile[2] - 32)")
        own = self.pick(own, own, f"shared[{self.partner}]")
        return f"{own} = {self.value(at)};\n__syncthreads();\nb += {other}[{source}];\n__syncthreads();"

    def warp_operation(self, at: Context) -> str:
        live, got, gap = self.name("live"), self.name("got"), self.pick("1", "2", "5", "16")
        value = self.value(at, 1)
        call, source = self.random.choice(
            [
                (f"__shfl_xor_sync({live}, {value}, {gap})", f"lane ^ {gap}"),
                (f"__shfl_down_sync({live}, {value}, {gap})", f"lane + {gap} < 32 ? lane + {gap} : lane"),
                (f"__shfl_up_sync({live}, {value}, {gap})", f"lane >= {gap} ? lane - {gap} : lane"),
                (f"__shfl_sync({live}, {value}, {gap})", gap),
                (f"__shfl_sync({live}, {value}, seed * t % 32)", "seed * t % 32"),
                (f"__match_any_sync({live}, {value} % 3)", "lane"),
                (f"__any_sync({live}, {self.condition(at, THREAD)})", "lane"),
            ]
        )
        return (
            f"const unsigned {live} = __ballot_sync({at.mask}, 1), {got} = {call};\n"
            f"if ({live} >> ({source}) & 1) a += {got};"
        )

    def branch(self, at: Context) -> str:
        level = self.number(BLOCK, THREAD)
        condition = self.condition(at, level)
        then = other = replace(at, level=max(at.level, level), depth=at.depth + 1)
        ahead = ""
        if level == THREAD and at.mask and self.warps and self.number(0, 1):
            taken, mask = self.name("taken"), self.name("mask")
            ahead = f"const bool {taken} = {condition};\nconst unsigned {mask} = __ballot_sync({at.mask}, {taken});\n"
            condition, then, other = taken, replace(then, mask=mask), replace(other, mask=None)
        elif level == THREAD:
            then = other = replace(then, mask=None)
        text = f"{ahead}if ({condition}) {self.block(then)}"
        return text if self.number(0, 2) else f"{text} else {self.block(other)}"

    def loop(self, at: Context) -> str:
        level, counter = self.number(BLOCK, THREAD), self.name("i")
        # Threads may leave a loop with uniform bounds by a break, if nothing in it meets.
        body = max(at.level, level, self.random.choice([BLOCK, BLOCK, THREAD]))
        inner = replace(
            at,
            level=body,
            depth=at.depth + 1,
            loop=body,
            mask=None if body == THREAD else at.mask,
            counters=(*at.counters, (counter, level)),
        )
        heads = {
            BLOCK: [("0", "< 3", "+= 1"), ("0", "< k", "+= 1"), ("-2", "<= 2 * k", "+= 2"), ("8", "> 0", "/= 2")],
            WARP: [("warp", "< 4", "+= 2"), ("0", "< warp % 3", "+= 1")],
            THREAD: [
                ("t", "< n / 3", "+= size + 20"),
                ("t", "< 150", "+= 64"),
                ("g", "< n", "+= 6 * size + 100"),
                ("lane", "< 20 * k", "+= 32"),
                ("n / 8 - t", ">= 0", "-= 40"),
                ("a % 5", "> 0", "-= 1"),
            ],
        }
        first, test, step = self.random.choice(heads[level])
        return f"for (int {counter} = {first}; {counter} {test}; {counter} {step}) {self.block(inner)}"

    def jump(self, at: Context) -> str:
        level = self.number(BLOCK, THREAD)
        ways = [at.leave] if max(at.level, level) <= at.leave_level else []
        if at.loop is not None and max(at.level, level) <= at.loop:
            ways += ["break;", "continue;"] * 2
        if not ways:
            return f"if (n < 0) while (true) out[0] = {self.value(at, 1)};"
        return f"if ({self.condition(at, level)} && {self.condition(at, level)}) {{ {self.pick(*ways)} }}"

    def switch(self, at: Context) -> str:
        inner = replace(at, level=THREAD, depth=at.depth + 2, mask=None, loop=None)
        labels = self.random.sample(["case 0:", "case 1:", "case 2: case 4:", "default:"], 3)
        cases = "\n".join(f"{label} {self.block(inner)} {self.pick('break;', '')}" for label in labels)
        return f"switch ({self.value(at, 1)} % 6) {{\n{cases}\n}}"

    def call(self, at: Context) -> str:
        helper, large = self.name("helper"), self.large
        self.large = False
        inner = Context(at.level, at.depth + 1, at.mask and "together", None, "return RESULT;", at.level)
        if at.mask and at.level == THREAD:
            inner = replace(inner, leave_level=-1)
        body = self.block(inner)
        self.large = large
        self.helpers.append(
            f"__device__ unsigned {helper}(PARAMETERS, unsigned together, unsigned &sum) {{\n"
            f"STATE;\n{body}\nsum += a;\nreturn RESULT;\n}}\n"
        )
        return f"a ^= {helper}(in, out, alias, far, n, k, seed, shared, tile, {at.mask or 0}, c);"

    def makers(self, at: Context) -> list[Maker]:
        """The kinds of statement that may stand here, each as often as it is likely."""
        makers: list[Maker] = []
        makers += [self.simple] * 4 + [self.jump]
        if at.depth < 3:
            makers += [self.branch] * 3 + [self.loop] * 2 + [self.random.choice([self.switch, self.call])]
        if self.barriers and at.level == BLOCK:
            makers += [self.barrier] * 3
        if self.warps and at.mask:
            makers += [self.warp_operation] * 2
        return makers

    def block(self, at: Context) -> str:
        count = self.number(3, 5) if at.depth == 0 else self.number(1, 3)
        return "{\n" + "\n".join(self.random.choice(self.makers(at))(at) for _ in range(count)) + "\n}"
