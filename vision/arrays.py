"""Names for the arrays that pass between the parts."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]  # uint8, height x width x BGR or height x width
Floats: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]
Size: TypeAlias = tuple[int, int]  # width, height
