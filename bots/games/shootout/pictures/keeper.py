"""The keeper: a figure in a pose, the ellipse it covers, and faint figures for where it has been."""

from PIL import Image

from bots.games.shootout.pictures.camera import SCALE, Camera
from bots.games.shootout.pictures.colours import LIME, SKIN, shaded
from bots.games.shootout.pictures.pose import GLOVE, Pose, unit
from bots.pictures.sketch import CLEAR, INK, WHITE, Colour, Point, Sketch
from core.games.shootout.kick import Keeper

HEAD = 142
OUTLINE = 20
MARGIN = 200

Stroke = tuple[list[complex], float, Colour]  # Places, width in mm, colour.


def draw_reach(scene: Image.Image, camera: Camera, keeper: Keeper, kit: Colour) -> None:
    """The ellipse, as far as it is above the grass, and the keeper's shadow."""
    left, top = camera.see(keeper.kx - keeper.rx, keeper.ky + keeper.ry)
    width, height, grass = 2 * keeper.rx * SCALE, 2 * keeper.ry * SCALE, camera.line - round(top)
    sketch = Sketch(width + 1, grass + 9, detail=2)
    sketch.oval((0, 0, width, height), (*kit, 130))
    sketch.oval((1.5, 1.5, width - 1.5, height - 1.5), (*kit, 40))
    sketch.box((0, grass, width + 1, grass + 9), CLEAR)
    sketch.oval((width * 0.12, grass - 2, width * 0.88, grass + 9), (*INK, 90))
    sprite = sketch.finish()
    scene.paste(sprite, (round(left), round(top)), sprite)


def draw_keeper(scene: Image.Image, camera: Camera, pose: Pose, kit: Colour) -> None:
    strokes: list[Stroke] = []
    for part in _parts(pose, kit):
        strokes += [(places, width + 2 * OUTLINE, INK) for places, width, _ in part] + part
    _paint(scene, camera, strokes, detail=3)


def draw_ghost(scene: Image.Image, camera: Camera, pose: Pose, kit: Colour, opacity: int) -> None:
    strokes = [(places, width, (*kit, opacity)) for part in _parts(pose, kit) for places, width, _ in part]
    _paint(scene, camera, strokes, detail=2)


def _parts(pose: Pose, kit: Colour) -> list[list[Stroke]]:
    """From back to front. Each part gets one outline."""
    up, right = pose.up, pose.up * -1j
    body: list[Stroke] = []
    for (hip, knee, foot), out in zip(pose.legs, (-1, 1), strict=True):
        shin = unit(foot - knee)
        body += [
            ([hip, knee], 150, SKIN),
            ([knee + 70 * shin, foot - 40 * shin], 130, kit),
            ([foot - 40 * shin, foot + shin * (10 + 85j * out)], 125, WHITE),
            ([hip, hip + (knee - hip) * 0.5], 205, shaded(kit)),
        ]
    for out in -1, 1:
        body.append(
            ([pose.chest + 85 * out * right - 30 * up, pose.hips + 55 * out * right + 90 * up], 250, kit)
        )
    body += [(list(arm), 130, kit) for arm in pose.arms]
    body.append(([pose.chest - 130 * up - 150 * right, pose.chest - 130 * up + 150 * right], 60, WHITE))
    face = pose.head - 22 * up
    head: list[Stroke] = [
        ([pose.head + 10 * up], 2 * HEAD, shaded(shaded(SKIN))),
        ([face], 1.75 * HEAD, SKIN),
    ]
    head += [([face + 48 * out * right], 40, INK) for out in (-1, 1)]
    gloves: list[Stroke] = []
    for _, elbow, hand in pose.arms:
        along = unit(hand - elbow)
        gloves.append(([hand - 15 * along], 1.75 * GLOVE, LIME))
        gloves += [([hand, hand + along * tip], 64, LIME) for tip in (10 + 110j, 90 + 55j, 108, 90 - 55j)]
    return [body, head, gloves]


def _paint(scene: Image.Image, camera: Camera, strokes: list[Stroke], detail: int) -> None:
    """On a sheet no larger than the figure, which keeps it quick."""
    xs = [place.real for places, _, _ in strokes for place in places]
    ys = [place.imag for places, _, _ in strokes for place in places]
    left, top = map(round, camera.see(min(xs) - MARGIN, max(ys) + MARGIN))
    right, bottom = camera.see(max(xs) + MARGIN, min(ys) - MARGIN)
    sketch = Sketch(right - left, bottom - top, detail=detail)

    def on_sheet(place: complex) -> Point:
        x, y = camera.see(place.real, place.imag)
        return x - left, y - top

    for places, width, colour in strokes:
        points = [on_sheet(place) for place in places]
        if len(points) == 1:
            sketch.disc(*points[0], width * SCALE / 2, colour)
        else:
            sketch.line(points, colour, width * SCALE)
    sprite = sketch.finish()
    scene.paste(sprite, (left, top), sprite)
