"""Runs the GoogleTest programs that the UnitTests target builds."""

import os

import lit.formats

here = os.path.dirname(__file__)
build = os.path.abspath(lit_config.params.get("build", os.path.join(here, "../../build")))

config.name = "unwarp-unit"
config.test_format = lit.formats.GoogleTest(".", "Tests")
config.test_source_root = config.test_exec_root = os.path.join(build, "test/unit")
