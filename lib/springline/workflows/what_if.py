"""Where a what-if starts."""

from springline.ground.scenario import Start, start_from
from springline.ground.section import local_tunnel
from springline.workflows.drives import Drive
from springline.workflows.ground import load_section, shared_estimate


def starting_point(drive: Drive, chainage_m: float | None) -> Start:
    """A section's estimate or, without a section, the drive as described, with the face's cover and support."""
    if chainage_m is not None:
        section = load_section(drive, chainage_m)
        return start_from(section.tunnel, shared_estimate(section))
    sign = drive.tunnel.sign
    face_m = drive.face.chainage_m
    return start_from(
        local_tunnel(drive.tunnel, drive.mapping, sign * 1e9 if face_m is None else face_m)[0], None
    )
