"""scikit-learn's forest on scikit-image's multi-scale features. Usage: TEST_CASE TRAINING_CASE...; prints the Dice."""
import sys

import nibabel
import numpy
from skimage.feature import multiscale_basic_features
from sklearn.ensemble import RandomForestClassifier

SAMPLES = 200_000


def voxel_table(case):
    flair, t1, mask, labels = (
        nibabel.load(f"{case}/{name}.nii.gz").get_fdata(dtype="float32") for name in ("flair", "t1", "mask", "labels")
    )
    brain = mask > 0
    columns = []
    for image in (flair, t1):
        z_scores = numpy.where(brain, (image - image[brain].mean()) / image[brain].std(), 0)
        columns.append(multiscale_basic_features(z_scores, texture=False, sigma_max=8)[brain])
    return numpy.column_stack([*columns, labels[brain] > 0])


test_case, *training_cases = sys.argv[1:]
generator = numpy.random.default_rng(1)
rows = numpy.vstack(
    [generator.choice(voxel_table(case), SAMPLES // len(training_cases), replace=False) for case in training_cases]
)
forest = RandomForestClassifier(n_estimators=50, max_depth=16, n_jobs=-1, random_state=1)
forest.fit(rows[:, :-1], rows[:, -1])
table = voxel_table(test_case)
found, truth = forest.predict(table[:, :-1]), table[:, -1]
print(2 * (found * truth).sum() / (found.sum() + truth.sum()))
