"""Maps as pictures: plain ones, and ROS maps, whose YAML file gives the picture a scale."""

import io
import logging
import re
import warnings
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

import attrs
import numpy as np

import mofc
from mofc_plugins.formats.yaml_tree import Node, has_key, parse

log = logging.getLogger("mofc")

KINDS = ("PPM", "PNG", "BMP", "GIF", "TIFF", "JPEG")
SIGNATURE = re.compile(rb"P[1-6]\s|\x89PNG|BM....\0\0|GIF8[79]a|II\*\0|MM\0\*|\xff\xd8\xff", re.S)
MAX_PIXELS = 8192**2
MAX_PIXELS_A_SIDE = 16_384

BRIGHTNESS = np.arange(3 * 255 + 1) / 3
"""From 0 to 255, for each sum of a pixel's red, green and blue."""
UNKNOWN = 205
"""The grey in which ROS saves what it has not seen."""


@attrs.frozen
class Picture(mofc.MapReader):
    """A plain image with a pixel for each cell: near white is free, and all else is blocked."""

    patterns = ("*.png", "*.p[bgpn]m", "*.bmp", "*.gif", "*.tif", "*.tiff", "*.jpg", "*.jpeg")

    def recognises(self, file: mofc.InputFile) -> bool:
        return bool(SIGNATURE.match(file.data))

    def read_map(self, file: mofc.InputFile) -> mofc.Map:
        return mofc.Map(_blocked(file, BRIGHTNESS > UNKNOWN, mofc.check_limits))


@attrs.frozen
class ROSMap(mofc.MapReader):
    """A ROS map: a YAML file that names an image and places it in metres."""

    patterns = ("*.yaml", "*.yml")

    def recognises(self, file: mofc.InputFile) -> bool:
        return has_key(file, "image") or has_key(file, "resolution")

    def read_map(self, file: mofc.InputFile) -> mofc.Map:
        root = parse(file)
        resolution = root.get("resolution").number("resolution")
        if resolution < 1e-6:
            raise root.get("resolution").error("resolution must be a pixel's side in metres.")
        x, y, yaw = (node.number("origin") for node in root.get("origin").items("origin", 3))
        free, image = _free_shades(root), _image_path(root.get("image"))
        blocked = _blocked(mofc.InputFile(image), free, _check_pixels)
        frame = mofc.Frame((x, y), resolution, len(blocked), yaw)
        return mofc.Map(blocked, frame=frame, parts=(str(image),))


def _free_shades(root: Node) -> np.ndarray:
    """Whether each BRIGHTNESS is free. Occupied and unknown are both blocked."""
    mode = _choice(root, "mode", ("trinary", "scale", "raw"))
    negate = _choice(root, "negate", ("0", "false", "1", "true")) in ("1", "true")
    free, occupied = _share(root, "free_thresh", "0.196"), _share(root, "occupied_thresh", "0.65")
    if mode == "raw":
        return (BRIGHTNESS == 0) | (min(free, occupied) > BRIGHTNESS / 100)
    shade = 255 - BRIGHTNESS if negate else BRIGHTNESS
    # Many maps carry free_thresh: 0.25, under which the grey for "unknown" would count as free.
    return (1 - shade / 255 < min(free, occupied)) & (shade != UNKNOWN)


def _choice(root: Node, key: str, choices: tuple[str, ...]) -> str:
    node = root.get(key, choices[0])
    if (value := node.text(key).lower()) not in choices:
        raise node.error(f"{key} is {value[:40]!r}. Give one of {', '.join(choices)}.")
    return value


def _share(root: Node, key: str, default: str) -> float:
    node = root.get(key, default)
    if not 0 <= (value := node.number(key)) <= 1:
        raise node.error(f"{key} is {value:g}. Give a number from 0 to 1.")
    return value


def _image_path(node: Node) -> Path:
    """Maps are copied between machines, and often keep the path of their first home."""
    folder, written = node.file.path.parent, node.text("image")
    stated, beside = folder / written, folder / PureWindowsPath(written).name
    try:
        found = next(path for path in (stated, beside) if path.is_file())
    except StopIteration, OSError:
        raise node.error(
            f"The image {str(stated)[:300]!r} is not there. Give its path from this file's folder."
        ) from None
    if found != stated:
        log.warning("%s", node.error(f"{written!r} is not there, so {found} is used."))
    return found


def _check_pixels(height: int, width: int) -> None:
    if height * width > MAX_PIXELS or max(height, width) > MAX_PIXELS_A_SIDE:
        raise mofc.InputError(
            f"The image is {width} × {height} pixels, but the limit is {MAX_PIXELS_A_SIDE} a side "
            f"and {MAX_PIXELS:,} in all. Crop it."
        )


def _blocked(
    file: mofc.InputFile, free_shades: np.ndarray, check_size: Callable[[int, int], None]
) -> np.ndarray:
    """The pixels that are not both opaque and of a free shade. The size is checked first."""
    from PIL import Image

    with file.blamed(), warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(io.BytesIO(file.data), formats=KINDS)
            check_size(image.height, image.width)
            image.load()
        except mofc.InputError:
            raise
        except Image.DecompressionBombError:
            raise mofc.InputError("The image is far larger than the limit. Crop it.") from None
        except Exception:  # Pillow's decoders raise many kinds
            raise mofc.InputError(
                "The image is damaged or of an unknown kind. Save it again as PNG or PGM."
            ) from None
    if image.mode.startswith("I"):  # 16 bits, which `convert` would clip
        free = free_shades[::3][np.asarray(image).clip(0, 65535) >> 8]
    elif image.mode in ("1", "L") and not image.has_transparency_data:
        free = free_shades[::3][np.asarray(image.convert("L"))]
    else:
        red, green, blue, alpha = map(np.asarray, image.convert("RGBA").split())
        free = free_shades[red.astype(np.uint16) + green + blue] & (alpha == 255)
    if not free.any():
        raise file.error("No pixel is free. Paint the free space an opaque white.")
    return ~free
