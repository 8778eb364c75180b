import subprocess

from harness.binary import BINARY


def test_kernels():
    subprocess.run(["cmake", "--build", BINARY.parent, "--target", "unit_tests"], check=True)
    subprocess.run([BINARY.parent / "unit_tests", "--gtest_brief=1"], check=True)
