"""Validate a shipment's manifest."""

import argparse
import json
import sys
from pathlib import Path

PARCEL = {"label": str, "mass_kg": (int, float), "fragile": bool}


def problems_in(manifest):
    yield from (f"{key} is missing" for key in ("carrier", "parcels") if key not in manifest)
    if manifest.get("service") not in ("standard", "express"):
        yield "service must be standard or express"
    for number, parcel in enumerate(manifest.get("parcels", []), 1):
        for key, kind in PARCEL.items():
            if not isinstance(parcel.get(key), kind):
                yield f"parcel {number}: {key} is missing or has the wrong type"


def main():
    parser = argparse.ArgumentParser(description="Validate a manifest for the carrier")
    parser.add_argument("manifest", type=Path, help="JSON file with the manifest")
    problems = list(problems_in(json.loads(parser.parse_args().manifest.read_text())))
    print("\n".join(problems) or "The manifest is valid")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
