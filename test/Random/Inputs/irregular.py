"""Statements that lock-step gets wrong unless an analysis sees through them. Each has one right answer."""

from __future__ import annotations

import random
from collections.abc import Callable

from statements import BLOCK, THREAD, WARP, Context, Maker, Statements

# How likely a kernel is to have each. The first two often send all of it to fibers.
FEATURES = {
    "lanes cross": 0.12,
    "barriers cross": 0.08,
    "waits": 0.08,
    "departures": 0.2,
    "retries": 0.2,
    "aliases": 0.3,
    "floats": 0.3,
    "locks": 0.1,
    "chains": 0.08,
    "grid barriers": 0.08,
    "layouts": 0.3,
}


class Irregular(Statements):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        chance = random.Random(f"feature {seed}")
        self.features = {feature for feature, likelihood in FEATURES.items() if chance.random() < likelihood}

    def makers(self, at: Context) -> list[Maker]:
        allowed: dict[str, Maker] = {"retries": self.retry, "aliases": self.through_alias, "floats": self.float_atomic}
        if at.mask:
            allowed["lanes cross"] = self.crossed_lanes
        if at.level == BLOCK:
            allowed["barriers cross"] = self.crossed_barriers
        return super().makers(at) + [maker for feature, maker in allowed.items() if feature in self.features] * 2

    def in_turns(self, turn: str, meet: Callable[[], str]) -> str:
        """Each thread runs one meeting, at a statement or in an iteration that its turn, 0 or 1, chooses."""
        step, done = self.name("step"), self.name("met")
        return self.pick(
            f"if ({turn}) {meet()} else {meet()}",
            f"if ({turn} == 0) {meet()}\nif ({turn} * 2 > 1) {meet()}",
            f"for (int {step} = 0; {step} < 2 + k; ++{step}) if ({step} == {turn}) {meet()}",
            f"for (int {step} = 0;; ++{step}) {{ if ({step} < {turn}) continue; {meet()} break; }}",
            f"[&] {{ if (k >= 0) {{ if ({turn}) {{ {meet()} return; }} }} {meet()} }}();",
            f"bool {done} = false;\nfor (int {step} = 0; {step} < {turn}; ++{step}) {{ {meet()} {done} = true; }}\n"
            f"if (!{done}) {meet()}",
            f"switch ({turn}) {{ case 0: {meet()} break; default: {meet()} }}",
        )

    def crossed_lanes(self, at: Context) -> str:
        live, turn, got, gap = self.name("live"), self.name("turn"), self.name("got"), self.pick("1", "2", "16")
        call = self.pick(f"__shfl_xor_sync(MASK, VALUE, {gap})", "__ballot_sync(MASK, VALUE % 3) & MASK")

        def meet() -> str:
            mask = self.pick(str(at.mask), f"({at.mask} + (n < 0))") if gap == "1" else live
            result = self.pick(*[f"{got} ="] * 4, "(void)")
            return f"{{ {result} ({call.replace('MASK', mask).replace('VALUE', self.value(at, 1))}); }}"

        return (
            f"const unsigned {live} = __ballot_sync({at.mask}, 1);\nunsigned {got} = 0;\n"
            f"const int {turn} = {self.condition(at, self.number(WARP, THREAD))};\n{self.in_turns(turn, meet)}\n"
            f"if ({live} >> (lane ^ {gap}) & 1) a += {got};"
        )

    def crossed_barriers(self, at: Context) -> str:
        def meet() -> str:
            return f"{{ shared[t] = {self.value(at, 1)}; __syncthreads(); b += shared[{self.partner}]; }}"

        if self.number(0, 2) == 0:
            inside = self.pick("g < k * size", "g < 3 * size", "t < k * 32")
            return f"if ({inside}) {meet()} else {meet()}\n__syncthreads();"
        turn = self.name("turn")
        return f"const int {turn} = {self.condition(at, WARP)};\n{self.in_turns(turn, meet)}\n__syncthreads();"

    def departure(self, at: Context) -> str:
        """Ends a kernel. Threads leave in different rounds, and the rest read what they stored on their way out."""
        meet, other = self.random.choice(
            [("__syncthreads();", self.partner)] * 2 + [("__syncwarp();", "((t ^ 1) < size ? t ^ 1 : t)")]
        )
        rounds = self.pick("(int)((WHO * seed >> 9) % 4)", "(WHO / 32 % 3)", "(WHO < n % 70 ? 3 : 1)")
        own = rounds.replace("WHO", "t")
        stay = f"{meet} if ({rounds.replace('WHO', other)} <= round) b = b * 3 + shared[{other}];"
        loop = self.pick(
            f"for (int round = 0; round < {own}; ++round) {{ {stay} }}",
            f"for (int round = 0; round < 3 + k; ++round) {{ if (round >= {own}) break; {stay} }}",
            f"for (int round = 0; round < 3; ++round) if (round < {own}) {{ {stay} }} else break;",
            f"[&] {{ for (int round = 0;; ++round) {{ if (k >= 0) {{ if (round == {own}) return; }} {stay} }} }}();",
            f"if ({own} > 0) {{ for (int round = 0; round < {own}; ++round) {{ {stay} }} }}",
        )
        return f"__syncthreads();\n{loop}\nshared[t] = {self.value(at)};"

    def wait(self, at: Context) -> str:
        """Starts a kernel. Threads of other warps wait until the last one has stored a number."""
        flag = self.pick("(shared + 255)", "(out + 16 + 1536 * 15 + g - t)")
        loose = f"((volatile unsigned *){flag})"
        poll = self.pick(
            f"*{loose}",
            f"{loose}[seen]",
            f"atomicAdd({flag}, {self.pick('0', 'n >> 12', '(unsigned)(t < 0)')})",
            f"atomicOr({flag}, 0)",
            f"atomicMax({flag}, n >> 12)",
            f"atomicCAS({flag}, seen, seen)",
            f"atomicCAS({flag}, 1, 2)",
        )
        loop = self.pick(
            f"while (seen == 0) seen = POLL({poll});",
            f"for (int tries = 0; tries < 2000000000 && !seen; ++tries) seen = POLL({poll});",
            f"do {{ few[2] = POLL({poll}); }} while (few[2] == 0);\nseen = few[2];",
            f"for (;;) {{ const unsigned now = POLL({poll}); if (now > 1) {{ seen = now; break; }} }}",
        )
        number = f"{self.value(at, 1)} | 4"
        signal = self.pick(f"*{loose} = {number};", f"atomicExch({flag}, {number});")
        return (
            f"if (t == 0) *{flag} = 0;\n__syncthreads();\n"
            f"if (warp != (size - 1) / 32 && {self.pick('t == 0', 't % 32 == 3', 't < 32')}) {{\n"
            f"unsigned seen = 0;\n{loop}\nc += seen;\n}}\nif (t == size - 1) {signal}\n__syncthreads();"
        )

    def retry(self, at: Context) -> str:
        """A loop around an atomic that waits for nobody."""
        seen, job, value = self.name("seen"), self.name("job"), self.value(at, 1)
        return self.pick(
            f"for (unsigned {seen} = 0, assumed = 1; {seen} != assumed;) "
            f"{{ assumed = {seen}; {seen} = atomicCAS(&out[11], assumed, assumed + {value}); }}",
            f"for (unsigned {job}; ({job} = atomicAdd(&out[12], 1)) < 50;) atomicAdd(&out[13], {job} * {job});",
        )

    def through_alias(self, at: Context) -> str:
        step, slot = self.name("j"), f"16 + 1536 * {self.number(1, 2)} + g"
        same = self.pick(f"alias[far + {slot}]", f"(alias + far)[{slot}]", f"alias[far + {slot} + {step} / 100]")
        update = self.pick(
            f"out[{slot}] += {same} / 8 + {step};",
            f"{{ atomicAdd(&out[{slot}], {self.value(at, 1)}); b += {same}; }}",
        )
        return f"for (int {step} = 0; {step} < 2 + k; ++{step}) {update}"

    def float_atomic(self, at: Context) -> str:
        """The terms at one address are all equal, or all one thread's."""
        term = f"({self.value(at, 1)} % 2 ? {self.pick('1e8f', '-1e8f', '0.3f', '1e-40f')} : t * 0.7f)"
        return self.pick(
            f"atomicAdd((float *)&out[16 + 1536 * 14 + g], {term});",
            f"atomicAdd((float *)&out[16 + 1536 * 14 + g], {term});",
            "atomicAdd((float *)&out[14], 0.1f);",
            "atomicAdd((float *)&out[16 + 1536 * 16 + a % 5], 0.3f);",
            "atomicAdd((float *)&out[15], 1e-40f);",
        )
