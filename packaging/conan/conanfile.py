"""The Conan 2 recipe, which packages the checkout that it stands in: conan create packaging/conan"""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.cmake import CMake, cmake_layout
from conan.tools.files import copy


class Gputools(ConanFile):  # type: ignore[misc]
    name = "gputools"
    description = "One GPU kernel, on CUDA or OpenCL"
    license = "MIT"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeToolchain"

    def checkout(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        header = self.checkout() / "include/gputools/version.hpp"
        self.version = re.findall(r'version = "(.+)"', header.read_text())[0]

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*"):
            copy(self, pattern, str(self.checkout()), self.export_sources_folder)

    def layout(self) -> None:
        cmake_layout(self)

    def package_id(self) -> None:
        self.info.clear()

    def package(self) -> None:
        cmake = CMake(self)
        cmake.configure({f"GPUTOOLS_BUILD_{part}": "OFF" for part in ("EXAMPLES", "TESTS", "BENCHMARKS")})
        cmake.install()
        copy(self, "LICENSE", self.source_folder, f"{self.package_folder}/licenses")

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # Our own CMake package serves, since one that Conan wrote would lack gputools::compiled and gputools_embed.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/cmake/gputools"]
