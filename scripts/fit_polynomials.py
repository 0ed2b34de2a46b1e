#!/usr/bin/env python3
"""Print runtime/include/unwarp/math/polynomials.h: minimax fits, found by Remez exchange.

Needs mpmath. Run it after changing a fit, and then the accuracy test.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import mpmath as mp  # type: ignore

Real = Any
Function = Callable[[Real], Real]
GRID_POINTS = 400
PRECISION = {"float": 24, "double": 53}


@dataclass(frozen=True)
class Fit:
    """A polynomial close to `target`. `weight` turns its error into that of the caller's result."""

    name: str
    meaning: str
    target: Function
    weight: Function
    interval: tuple[Real, Real]
    terms: dict[str, int]


def exponential(name: str, base: str, rate: Real) -> Fit:
    reach = mp.ln2 / 2 / rate * 1.001
    return Fit(
        name,
        f"({base}^x - 1) / x",
        lambda x: mp.expm1(rate * x) / x,
        lambda x: x / mp.exp(rate * x),
        (-reach, reach),
        {"float": 5, "double": 11},
    )


def odd(name: str, text: str, function: Function, reach: Real, terms: dict[str, int]) -> Fit:
    """The P of function(s) = s * (slope + x * P(x)), where x is s squared."""
    slope = mp.diff(function, 0)
    return Fit(
        name,
        f"{text}(s) less its linear term, over s^3, where x = s^2",
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - slope) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
        (0, mp.mpf(reach) ** 2),
        terms,
    )


def even(name: str, text: str, function: Function, reach: Real, terms: dict[str, int]) -> Fit:
    return Fit(
        name,
        f"({text}(s) - 1) / x, where x = s^2",
        lambda x: (function(mp.sqrt(x)) - 1) / x,
        lambda x: x / function(mp.sqrt(x)),
        (0, mp.mpf(reach) ** 2),
        terms,
    )


def scaled_erfc(x: Real) -> Real:
    a = 3 * (1 + x) / (1 - x)
    return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)


def both(single: int, double: int) -> dict[str, int]:
    return {"float": single, "double": double}


def fits() -> Iterator[Fit]:
    fraction = (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1)
    ratio = 3 - 2 * mp.sqrt(2)
    octant = mp.pi / 4 * 1.01
    yield exponential("expSlope", "e", 1)
    yield exponential("exp2Slope", "2", mp.ln2)
    yield exponential("exp10Slope", "10", mp.ln10)
    yield Fit(
        "exp2SlopeToOne",
        "(2^x - 1) / x",
        lambda x: (2**x - 1) / x,
        lambda x: x / 2**x,
        (0, 1),
        {"float": 5},
    )
    yield Fit(
        "expCurve",
        "(e^x - 1 - x) / x^2",
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / mp.expm1(x),
        (-0.347, 0.347),
        both(5, 11),
    )
    yield Fit(
        "logCurve",
        "(log(1 + x) - x) / x^2",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x**2 / mp.log1p(x),
        fraction,
        {"float": 9},
    )
    yield Fit(
        "roughLog2Slope",
        "log2(1 + x) / x",
        lambda x: mp.log1p(x) / mp.ln2 / x,
        lambda x: x,
        fraction,
        {"float": 8},
    )
    yield odd("atanhCurve", "2 atanh", lambda s: 2 * mp.atanh(s), ratio, {"double": 7})
    yield Fit(
        "atanhRest",
        "2 atanh(s) less its first two terms, over s^5, where x = s^2",
        lambda x: (2 * mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 2 - 2 * x / 3) / x**2,
        lambda x: x**2 * 256,
        (0, ratio**2),
        both(3, 7),
    )
    yield odd("sinCurve", "sin", mp.sin, octant, both(3, 6))
    yield even("cosCurve", "cos", mp.cos, octant, both(4, 7))
    yield odd("sinpiCurve", "sinpi", mp.sinpi, 0.25, both(3, 6))
    yield even("cospiCurve", "cospi", mp.cospi, 0.25, both(4, 7))
    yield Fit(
        "roughSinTurns",
        "sin(2 pi s) / s, where x = s^2",
        lambda x: mp.sinpi(2 * mp.sqrt(x)) / mp.sqrt(x),
        lambda x: mp.sqrt(x) / mp.sinpi(2 * mp.sqrt(x)),
        (0, 1 / 16),
        {"float": 5},
    )
    yield odd("tanCurve", "tan", mp.tan, octant, both(6, 15))
    yield odd("asinCurve", "asin", mp.asin, 0.5, both(5, 12))
    yield odd("atanCurve", "atan", mp.atan, 1, both(8, 20))
    yield odd("sinhCurve", "sinh", mp.sinh, 1, both(3, 7))
    yield odd("tanhCurve", "tanh", mp.tanh, 0.75, both(5, 13))
    yield Fit(
        "erfNearZero",
        "erf(s) / s - 1, where x = s^2",
        lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1,
        lambda x: mp.sqrt(x) / mp.erf(mp.sqrt(x)),
        (0, 1),
        both(7, 12),
    )
    yield Fit(
        "logErfc",
        "log(erfc(1 + x))",
        lambda x: mp.log(mp.erfc(1 + x)),
        lambda x: mp.erfc(1 + x),
        (0, 5),
        both(7, 18),
    )
    yield Fit(
        "scaledErfc",
        "(1 + 2a) e^(a^2) erfc(a) - 1, where x = (a - 3) / (a + 3)",
        lambda x: scaled_erfc(x) - 1,
        lambda x: 1 / scaled_erfc(x),
        (-1, 0.81),
        both(11, 24),
    )
    yield Fit(
        "roughRcbrt",
        "x^(-1/3)",
        lambda x: 1 / mp.cbrt(x),
        mp.cbrt,
        (mp.sqrt(0.5), mp.sqrt(2)),
        both(4, 4),
    )
    yield Fit("roughRsqrt", "x^(-1/2)", lambda x: 1 / mp.sqrt(x), mp.sqrt, (0.932, 1.07), {"float": 3})


def remez(fit: Fit, terms: int) -> tuple[list[Real], Real]:
    """The coefficients, highest power first, and the largest weighted error."""
    low, high = fit.interval
    grid = [low + (high - low) * mp.sinpi((i + 0.5) / GRID_POINTS / 2) ** 2 for i in range(GRID_POINTS)]
    targets = [fit.target(x) for x in grid]
    weights = [abs(fit.weight(x)) for x in grid]
    nodes = [int((i + 0.4) * GRID_POINTS / (terms + 1)) for i in range(terms + 1)]
    for _ in range(40):
        rows = [
            [grid[node] ** power for power in reversed(range(terms))] + [(-1) ** i / weights[node]]
            for i, node in enumerate(nodes)
        ]
        *coefficients, level = mp.lu_solve(rows, [targets[node] for node in nodes])
        errors = [(mp.polyval(coefficients, x) - y) * w for x, y, w in zip(grid, targets, weights, strict=True)]
        sizes = [abs(error) for error in errors]
        if max(sizes) < 1.01 * abs(level):
            return coefficients, max(sizes)
        runs = groupby(enumerate(errors), key=lambda item: item[1] > 0)
        nodes = [max((i for i, _ in run), key=sizes.__getitem__) for _, run in runs]
        while len(nodes) > terms + 1:
            nodes.pop(0 if sizes[nodes[0]] < sizes[nodes[-1]] else -1)
    raise ArithmeticError(f"{fit.name} does not converge")


def literal(value: Real, kind: str) -> str:
    with mp.workprec(PRECISION[kind]):
        rounded = float(+value)
    return f"{rounded:.8e}f" if kind == "float" else f"{rounded:.16e}"


def definition(fit: Fit, kind: str, terms: int) -> str:
    coefficients, error = remez(fit, terms)
    first, *middle, last = (literal(value, kind) for value in coefficients)
    steps = "".join(f"  Sum = Sum * X + {value};\n" for value in middle)
    return (
        f"// {fit.meaning}. Error: {float(error * 2 ** PRECISION[kind]):.2g} x 2^-{PRECISION[kind]}.\n"
        f"UNWARP_INLINE {kind} {fit.name}({kind} X) {{\n"
        f"  {kind} Sum = {first};\n{steps}  return Sum * X + {last};\n}}\n"
    ).replace("+ -", "- ")


def main() -> None:
    mp.mp.dps = 60
    print("// Generated by scripts/fit_polynomials.py, which has each fit's interval and weight.")
    print("#ifndef UNWARP_MATH_POLYNOMIALS_H\n#define UNWARP_MATH_POLYNOMIALS_H\n")
    print("#include <unwarp/attributes.h>\n\nnamespace unwarp::math::detail {\n")
    for fit in fits():
        for kind, terms in fit.terms.items():
            print(definition(fit, kind, terms))
    print("} // namespace unwarp::math::detail\n\n#endif")


if __name__ == "__main__":
    main()
