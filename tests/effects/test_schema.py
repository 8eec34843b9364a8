"""The shipped schema is the reader's table, a validator agrees with it, and the docs have each key."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "assets/effects/effect.schema.json").read_text(encoding="utf-8"))


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else []:
        yield from keys_of(part)


class Schema(unittest.TestCase):
    def test_it_is_current(self):
        written = json.loads(subprocess.check_output([sys.argv[1]]))
        self.assertTrue(written == SCHEMA, f"run {sys.argv[1]} > assets/effects/effect.schema.json")

    def test_it_takes_the_shipped_effects(self):
        Draft7Validator.check_schema(SCHEMA)
        files = [*ROOT.glob("assets/**/*.json"), *ROOT.glob("tests/fuzz/seeds/effects/*")]
        self.assertGreater(len(files), 12)
        for file in files:
            if file.name != "effect.schema.json":
                Draft7Validator(SCHEMA).validate(json.loads(file.read_text(encoding="utf-8")))

    def test_it_refuses_mistakes(self):
        for emitter in {"rat": 1}, {"rate": -1}, {"shape": "ball"}, {"size": [1, 2, 3]}, {"keys": [{}]}:
            self.assertFalse(Draft7Validator(SCHEMA).is_valid({"version": 1, "emitters": [emitter]}), emitter)

    def test_the_docs_name_every_key(self):
        page = (ROOT / "docs/effect-files.md").read_text(encoding="utf-8")
        self.assertEqual([key for key in keys_of(SCHEMA) if f"`{key}`" not in page and f'"{key}"' not in page], [])


unittest.main(argv=sys.argv[:1])
