"""What people call the methods, besides their ids. It serves only to infer a missing --method."""

import re

# Words that say nothing about the method.
FILLER = """
    my our your own custom scratch from simple basic manual numpy np py naive vanilla student
    reference impl implementation implemented model estimator algorithm algo solution the
    calculate calc compute get find run fit train do perform score function func fn value
    gd sgd gradient descent newton irls closed form smo binary
"""
# Words that may follow a name without changing the method. Some of them choose among two.
SUFFIXES = ("classifier", "classification", "regressor", "regression", "clustering", "cluster")
SHORT = {"clf": "classifier", "reg": "regression"}

_TREES = "decision_tree_classifier decision_tree_regressor"
_NICKNAMES = {
    "logistic_regression": "logistic logreg logregression logit softmaxregression multinomiallogistic",
    "ridge": "ridgereg",
    "lda": "gda gaussiandiscriminantanalysis lineardiscriminantclassifier",
    "lda fisher_discriminant": "lda lineardiscriminantanalysis lineardiscriminant multiclasslda",
    "fisher_discriminant": "fisher fisherlda fld fda fisherlineardiscriminant fisherslda",
    "qda": "quadraticdiscriminantanalysis quadraticdiscriminant",
    "svm": "svc supportvectormachine supportvector linearsvm kernelsvm softmarginsvm pegasos",
    "knn_classifier knn_regressor": (
        "knn kneighbors kneighbours knearestneighbor knearestneighbors knearestneighbour "
        "knearestneighbours nearestneighbor nearestneighbors nearestneighbours"
    ),
    _TREES: "decisiontree tree cart dtree",
    "decision_tree_classifier": "classificationtree",
    "decision_tree_regressor": "regressiontree",
    "random_forest_classifier random_forest_regressor": "randomforest forest rf",
    "mlp_classifier mlp_regressor": "mlp multilayerperceptron neuralnetwork neuralnet",
    "pca": "principalcomponentanalysis principalcomponents",
    "kmeans": "lloyd kmeanspp kmeansplusplus",
    "gaussian_mixture": "gmm mixtureofgaussians gmmem",
    "agglomerative": "hierarchical ward hac",
    "spectral_clustering": "spectral",
    "ica": "fastica",
    "kernel_density": "kde",
    "kernel_logistic_regression": "klr kernellogistic",
    "local_outlier_factor": "lof",
    "one_vs_rest": "ovr onevsall",
    "one_vs_one": "ovo",
    "random_projection": "gaussianrandomprojection",
    "entropy": "shannonentropy",
    "gini": "giniimpurity giniindex",
    "information_gain": "infogain",
    "sigmoid": "expit",
    "log_loss": "crossentropy crossentropyloss bce",
    "rbf_kernel": "rbf gaussiankernel",
    "polynomial_kernel": "polykernel",
    "gaussian_pdf": "normalpdf",
    "multivariate_gaussian_pdf": "multivariatenormalpdf multivariategaussian mvnpdf",
    "covariance_matrix": "covariance covmatrix",
}


def words_of(name: str) -> list[str]:
    """Return the telling words of a name, in lower case.

    >>> words_of("MyKNNClassifier_v2"), words_of("calculate_f1_score")
    (['knn', 'classifier'], ['f1'])
    """
    spaced = re.sub(
        r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z]{3})(?=\d)", " ", name
    )
    words = [SHORT.get(one, one) for one in re.findall(r"[a-z\d]+", spaced.lower())]
    return [one for one in words if one not in FILLER.split() and not re.fullmatch(r"v?\d+", one)]


def methods_called(name: str, ids: list[str]) -> list[str]:
    """Return the methods that the whole name stands for. KernelPCA stands for none."""
    words = words_of(name)
    suffix = words[-1] if words and words[-1] in SUFFIXES else ""
    for spelling in ("".join(words), "".join(words[:-1]) if suffix else ""):
        found = {one for one in ids if "".join(words_of(one)) == spelling}
        found.update(
            *(methods.split() for methods, names in _NICKNAMES.items() if spelling in names.split())
        )
        if found := found & {*ids}:
            chosen = {one for one in found if suffix and suffix[:7] in one}
            return sorted(chosen or found)
    return []
