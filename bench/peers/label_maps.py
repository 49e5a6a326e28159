"""Peers for comparison and meshing. Like Lamina, each crops to a label first. Prints JSON.

label_maps.py compare REFERENCE TEST    Dice and surface distances with SimpleITK
label_maps.py mesh LABELS               marching cubes with scikit-image, with no smoothing; reading is not timed
"""
import json
import sys
import time

import numpy as np
import SimpleITK as sitk


def boxes(image):
    shapes = sitk.LabelShapeStatisticsImageFilter()
    shapes.ComputePerimeterOff()
    shapes.Execute(image)
    found = {label: np.reshape(shapes.GetBoundingBox(label), (2, 3)) for label in shapes.GetLabels()}
    return {label: (start, start + size) for label, (start, size) in found.items()}


def mask(image, label, start, end):
    part = sitk.RegionOfInterest(image, (end - start).tolist(), start.tolist())
    return sitk.ConstantPad(part == label, [1, 1, 1], [1, 1, 1])


def distances(source, target):
    field = sitk.SignedMaurerDistanceMap(target, squaredDistance=False, useImageSpacing=True)
    return np.abs(sitk.GetArrayViewFromImage(field)[sitk.GetArrayViewFromImage(source) > 0])


def compare(*paths):
    images = [sitk.ReadImage(path) for path in paths]
    first, second = map(boxes, images)
    rows = []
    for label in sorted(first.keys() & second.keys()):
        start, end = np.minimum(first[label][0], second[label][0]), np.maximum(first[label][1], second[label][1])
        masks = [mask(image, label, start, end) for image in images]
        overlap = sitk.LabelOverlapMeasuresImageFilter()
        overlap.Execute(*masks)
        a, b = (sitk.BinaryContour(each) for each in masks)
        both = [distances(a, b), distances(b, a)]
        rows.append({
            "dice": overlap.GetDiceCoefficient(),
            "hausdorffMm": float(max(each.max() for each in both)),
            "hd95Mm": float(max(np.percentile(each, 95) for each in both)),
            "assdMm": float(np.concatenate(both).mean()),
        })
    return {"labels": rows}


def mesh(path):
    from skimage.measure import marching_cubes

    image = sitk.ReadImage(path)
    masks = [sitk.GetArrayFromImage(mask(image, label, *box)) for label, box in boxes(image).items()]
    began = time.perf_counter()
    triangles = sum(len(marching_cubes(each, 0.5)[1]) for each in masks)
    return {"seconds": time.perf_counter() - began, "triangles": triangles}


print(json.dumps({"compare": compare, "mesh": mesh}[sys.argv[1]](*sys.argv[2:])))
