"""DIPY's HMRF within the box of the mask. Usage: IMAGE MASK OUT."""
import sys

import nibabel
import numpy
from dipy.segment.tissue import TissueClassifierHMRF
from scipy.ndimage import find_objects

image_path, mask_path, out = sys.argv[1:]
image = nibabel.load(image_path)
brain = (nibabel.load(mask_path).get_fdata() > 0).astype("uint8")
[box] = find_objects(brain)
classifier = TissueClassifierHMRF(verbose=False)
_, tissues, _ = classifier.classify((image.get_fdata() * brain)[box], nclasses=3, beta=0.1, max_iter=10)
labels = numpy.zeros_like(brain)
labels[box] = tissues
nibabel.save(nibabel.Nifti1Image(labels, image.affine), out)
