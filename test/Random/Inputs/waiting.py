"""Statements whose threads wait for one another across warps and blocks. Each has one right answer."""

from __future__ import annotations

from irregular import Irregular
from statements import WARP, Context, Maker

# The words of `shaky`: locks, tickets and sums; the grid's barrier; then one for each block, and two for each thread.
LOCKS, TICKETS, SUMS, BARRIER, BLOCKS, CHAIN, POSTED = 0, 4, 8, 48, 64, 128, 2048


class Waiting(Irregular):
    def makers(self, at: Context) -> list[Maker]:
        return super().makers(at) + ([self.lock] if "locks" in self.features else [])

    def lock(self, at: Context) -> str:
        """Some threads add to sums that only a lock protects."""
        which, term, ticket = self.name("which"), self.name("term"), self.name("ticket")
        lock, other = f"&words[{LOCKS} + {which}]", f"&words[{LOCKS} + 2 + {which}]"
        add = f"shaky[{SUMS} + {which}] += {term}; __threadfence();"
        take = self.pick(f"POLL(atomicCAS({lock}, 0, 1)) != 0", f"POLL(atomicExch({lock}, 1)) != 0")
        free = self.pick(f"atomicExch({lock}, 0);", f"shaky[{LOCKS} + {which}] = 0;")
        forms = [
            f"while ({take}) {{}}\n{add} {free}",
            f"for (;;) if (!({take})) {{ {add} {free} break; }}",
            f"do {{ while (POLL(shaky[{LOCKS} + {which}])) {{}} }} while ({take});\n{add} {free}",
            f"while ({take}) {{}}\nwhile (POLL(atomicCAS({other}, 0, 1))) {{}}\n{add} atomicExch({other}, 0); {free}",
            f"const unsigned {ticket} = atomicAdd(&words[{TICKETS}], 1);\n"
            f"while (POLL(shaky[{TICKETS + 1}]) != {ticket}) {{}}\n"
            f"shaky[{SUMS + 2}] += {term}; __threadfence(); shaky[{TICKETS + 1}] = {ticket} + 1;",
        ]
        start = f"const unsigned {which} = {self.pick('0', 'warp % 2')}, {term} = {self.value(at, 1)};"
        if at.level <= WARP and at.mask == "0xffffffffu" and self.warps and self.number(0, 1):
            # No lane may still be waiting for the lock once its warp holds it.
            return (
                f"{start}\n__syncwarp();\nif (lane == 0) while ({take}) {{}}\n__syncwarp();\n"
                f"if (lane < 16) shaky[{SUMS + 4} + {which} * 16 + lane] += {term};\n"
                f"__threadfence();\n__syncwarp();\nif (lane == 0) {free}"
            )
        return f"{start}\nif ({self.pick('t == 0', 'g % 16 == 3', 't < 3')}) {{\n{self.pick(*forms)}\n}}"

    def chain(self, at: Context) -> str:
        """Starts a kernel. Each thread, or each block, passes a number on to another."""
        seen, value = self.name("seen"), self.value(at, 1)
        block = "(g / size)"
        if self.number(0, 2) == 0:
            poll = f"POLL(lane < {block} ? shaky[{BLOCKS} + lane] : 1)"
            return (
                f"if (warp == 0) {{\nunsigned {seen};\ndo {seen} = {poll}; while (__any_sync(~0u, {seen} == 0));\n"
                f"c += {seen};\nif (lane == 0) shaky[{BLOCKS} + {block}] = (c + {value}) | 1;\n}}"
            )
        other = self.pick("g - 1 - g % 50", "g - 32", "g / 2 - 1", "g + 1 + 7 * k", "g + size")
        poll = self.pick(f"shaky[{CHAIN} + {other}]", f"atomicAdd(&words[{CHAIN} + {other}], 0)")
        return (
            f"unsigned {seen} = 0;\n"
            f"if ({other} >= 0 && {other} < 6 * size) while (!({seen} = POLL({poll}))) {{}}\n"
            f"c += {seen};\nshaky[{CHAIN} + g] = (c + {value}) | 1;"
        )

    def grid_barrier(self, at: Context, cooperative: bool) -> str:
        """Starts a kernel. Threads read what those of other blocks have stored."""
        meet = self.pick(
            f"const unsigned goal = atomicAdd(&words[{BARRIER}], 1) / 6 * 6 + 6;\n"
            f"while (POLL({self.pick(f'shaky[{BARRIER}]', f'atomicOr(&words[{BARRIER}], 0)')}) < goal) {{}}",
            f"const unsigned phase = shaky[{BARRIER + 1}];\n"
            f"if (atomicAdd(&words[{BARRIER}], 1) % 6 == 5) shaky[{BARRIER + 1}] = phase + 1;\n"
            f"else while (POLL(shaky[{BARRIER + 1}]) == phase) {{}}",
        )
        sync = f"__syncthreads();\nif (t == 0) {{\n__threadfence();\n{meet}\n__threadfence();\n}}\n__syncthreads();"
        sync = "GRID_SYNC();" if cooperative else sync
        return (
            f"for (int round = 0; round < 1 + k % 3; ++round) {{\nwords[{POSTED} + g] = {self.value(at, 1)};\n{sync}\n"
            f"b += words[{POSTED} + (g + n) % (6 * size)];\n{sync}\n}}"
        )
