"""Type aliases."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ids: TypeAlias = NDArray[np.uint32]
Distances: TypeAlias = NDArray[np.float32 | np.float64]
Cells: TypeAlias = NDArray[np.void]

Shape: TypeAlias = Literal["points", "boxes", "spheres"]
Structure: TypeAlias = Literal["auto", "grid", "tree", "scan", "hybrid"]
Straddle: TypeAlias = Literal["center", "loose", "parent", "every"]
Simd: TypeAlias = Literal["best", "scalar", "sse2", "neon", "wasm", "avx2", "avx512"]
