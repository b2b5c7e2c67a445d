from footage.models import Camera


def lock_camera(camera_id: int) -> None:
    """Whoever writes a camera's results holds its row until the transaction ends, as footage's changes do."""
    list(Camera.objects.filter(pk=camera_id).select_for_update().values_list("pk"))
