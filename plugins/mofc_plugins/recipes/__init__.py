"""The bundled recipes and trained policies: every TOML and safetensors file in this folder."""

from pathlib import Path

import mofc


@mofc.hookimpl
def mofc_recipes() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).parent.glob("*.toml")}


@mofc.hookimpl
def mofc_policies() -> dict[str, Path]:
    return {path.stem: path for path in Path(__file__).parent.glob("*.safetensors")}
