"""Statements whose accesses have a layout that the lowering makes use of: trees, records and lists."""

from __future__ import annotations

from statements import Context, Maker
from waiting import Waiting


class Layouts(Waiting):
    def makers(self, at: Context) -> list[Maker]:
        own: list[Maker] = [self.copied_record, self.common_records, self.walked_list, self.appended]
        return super().makers(at) + (own if "layouts" in self.features else [])

    def tree(self, at: Context) -> str:
        """Starts a kernel. Steps of a scan, in a shared array of its own."""
        half, array, step = self.random.choice([4, 16, 32, 64]), self.name("tree"), self.name("step")
        padding = self.pick("", " + (I) / 16")

        def cell(index: str) -> str:
            return f"{array}[{index}{padding.replace('I', index)}]"

        right, left = cell(f"(2 * t + 2) * {step} - 1"), cell(f"(2 * t + 1) * {step} - 1")
        each = f"__syncthreads(); if (t < {half} / {step})"
        sweeps = [
            f"for (int {step} = 1; {step} <= {half}; {step} *= 2) {{ {each} {right} += 3 * {left}; }}",
            f"for (int {step} = {half}; {step} > 0; {step} /= 2) {{ {each} "
            f"{{ const unsigned kept = {left}; {left} = {right}; {right} += kept; }} }}",
            f"__syncthreads(); if (t == {self.number(0, 3)}) {cell(str(2 * half - 1))} = a;",
            f"__syncthreads(); c += {cell(str(self.number(0, 2 * half - 1)))};",
            f"__syncthreads(); if (t < {half} && {self.pick('t >= 3', 'b % 3')}) {cell('2 * t')} ^= b;",
        ]
        return "\n".join(
            [
                f"__shared__ unsigned {array}[{3 * half}];\nif (size >= {half}) {{",
                f"if (t < {half}) {{ {cell('t')} = {self.value(at, 1)}; {cell(f't + {half}')} = b; }}",
                *self.random.choices(sweeps, [4, 4, 2, 2, 1], k=self.number(1, 4)),
                f"__syncthreads(); if (t < {half}) b += {cell('t')} + 5 * {cell(f'{2 * half - 1} - t')};",
                "__syncthreads(); }",
            ]
        )

    def copied_record(self, at: Context) -> str:
        kind, fields = self.random.choice([("uint4", "xyzw"), ("int3", "xyz")])
        where, got = self.pick("t", "t / 4 * k + t % 4", "t % 8", "a % 200"), self.name("got")
        parts = self.pick(fields, "".join(self.random.choices(fields, k=len(fields))))
        slot = f"(({kind} *)(out + 16 + 1536 * 17 + 4 * g))"
        stores = " ".join(f"{slot}->{to} = {got}.{part};" for to, part in zip(fields, parts))
        return f"{{ const {kind} {got} = ((const {kind} *)in)[{where}]; {self.pick('', self.simple(at))} {stores} }}"

    def common_records(self, _at: Context) -> str:
        """Every row of threads loads the same ones."""
        step = self.name("j")
        record = f"((const uint4 *)in)[{self.pick('t % 8', 'threadIdx.x % 16', 'lane')} * 3 + {step}]"
        return f"for (int {step} = 0; {step} < k; ++{step}) b = b * {record}.x + {record}.z;"

    def walked_list(self, _at: Context) -> str:
        step, kind = self.name("e"), self.pick("const", "const volatile")
        walk = f"for (int {step} = in[t] % 900, end = {step} + in[t + 1] % 6; {step} < end; ++{step})"
        return f"{walk} b = b * 7 + (b >> 3 ^ (({kind} unsigned *)in)[in[{step}] % 997]);"

    def appended(self, at: Context) -> str:
        """The slots that threads draw differ from run to run, but their sum does not."""
        draw = "atomicAdd(&out[10], atomicAdd(&out[16 + 1536 * 21], 2) % 1021);"
        return f"if ({self.value(at, 1)} % 3) {draw}"
