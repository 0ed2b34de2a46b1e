"""Checks all.json, all.sarif and all.html in the current folder. Takes the path of the schema."""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlparse

import jsonschema


def check_json():
    report = json.loads(Path("all.json").read_text())
    jsonschema.validate(report, json.loads(Path(sys.argv[1]).read_text()))
    kernels = report["kernels"]
    assert [(k["name"], k["optimized"], k["profile"]["launches"]) for k in kernels] == [
        ("drain", False, 1),
        ("scale<32>", True, 3),
        ("release", True, 0),
    ], kernels
    (reason,) = kernels[0]["reasons"]
    assert (reason["code"], reason["line"], reason["calls"][0]["line"]) == ("spin-wait", 3, 13), reason


def check_sarif():
    log = json.loads(Path("all.sarif").read_text())
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        assert result["ruleId"] in rules, result
        artifact = result["locations"][0]["physicalLocation"]["artifactLocation"]
        uri = run["originalUriBaseIds"][artifact["uriBaseId"]]["uri"] + artifact["uri"]
        assert " " not in uri and Path(unquote(urlparse(uri).path)).is_file(), uri
    verdict, cause = run["results"][:2]
    assert (verdict["level"], cause["ruleId"]) == ("warning", "spin-wait")
    assert cause["stacks"][0]["frames"][0]["location"]["physicalLocation"]["region"]["startLine"] == 13


def use_page():
    """Opens the page with use_page.js after it, and returns what that script saw."""
    script = Path(__file__).with_name("use_page.js").read_text()
    page = Path("used.html").resolve()
    page.write_text(Path("all.html").read_text() + f"<script>{script}</script>")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --disable-component-update"
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", *flags.split(), *offline, *as_root, f"--user-data-dir={profile}"]
        dom = subprocess.run([*command, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=300)
    seen = re.search(r"<output>(.*)</output>", dom.stdout)
    assert seen, dom.stderr
    return json.loads(html.unescape(seen[1]))


def check_page():
    seen = use_page()
    assert seen["title"] == "unwarp report" and seen["injected"] == 0, seen
    assert seen["initial"] == ["drain", "scale<32>", "release"], seen
    assert [place.split(":")[0] for place in seen["places"]] == ["queue.cu", "queue.cu", "lock.h"], seen
    assert "Verrou à attente" in seen["missSource"] and "in acquire, called at queue.cu:13" in seen["missSource"]
    assert "</script><script>" in seen["source"] and "<b>not bold</b> @REPORT@" in seen["source"], seen
    assert "alignas(64) float tile[32]" in seen["generated"], seen
    assert seen["byName"] == ["drain", "release", "scale<32>"] == seen["byNameAgain"][::-1], seen
    assert seen["found"] == ["release"] and seen["missed"] == seen["byCode"] == ["drain"], seen


check_json()
check_sarif()
check_page()
