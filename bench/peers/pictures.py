"""Usage: `write SIDE PATH` makes a noisy picture in the format of its ending; `convert PATH OUT` makes NIfTI of it."""
import sys


def write(side, path):
    import h5py
    import numpy
    from PIL import Image

    wave = numpy.sin(numpy.linspace(0, 9, int(side)))
    # Each format gets its own noise, or the library would skip it as a duplicate.
    pixels = numpy.random.default_rng(list(path[-3:].encode())).normal(128 + 80 * numpy.outer(wave, wave), 5).astype("uint8")
    if not path.endswith(".mat"):
        return Image.fromarray(pixels).save(path)
    with h5py.File(path, "w", userblock_size=512) as file:
        variable = file.create_dataset("picture", data=pixels.astype("double"), compression="gzip")
        variable.attrs["MATLAB_class"] = numpy.bytes_("double")
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def convert(path, out):
    import SimpleITK as sitk

    if not path.endswith(".mat"):
        return sitk.WriteImage(sitk.ReadImage(path), out)
    import h5py

    sitk.WriteImage(sitk.GetImageFromArray(h5py.File(path)["picture"][:].astype("float32")), out)


{"write": write, "convert": convert}[sys.argv[1]](*sys.argv[2:])
