"""The names that real code gives to things. A spec's own aliases are tried before these.

Patterns are matched against the whole name, in lower case and without underscores.
"""

import re
from collections.abc import Iterable

_COUNT = "(max|n|num|no|noof|numof|number|numberof|nb|total|maxnum|maxn)?"
_PENALTY = (
    r"(l[12])?(reg\w*|penal\w*)?(lam|lam[bd]\w*|lm?bda?|lmd|lmb|ld)(reg|param|value|val|coef|[12])?"
)
GENERATOR = "rand|p?rng|(random|rand)?(gen|generator)"


def _qualified(pattern: str) -> str:
    """Return a pattern that also takes names such as best_means, pi_k and mean_vector."""
    before = "best|final|fitted|clusters?|comp(onent)?s?|class|gaussian|mixture|k"
    after = "k|hat|list|arr(ay)?|vec(tor)?s?|mat(rix|rices)?|points"
    return f"({before})?({pattern})({after})?"


# In order of preference.
KNOBS = {
    "max_iter": (
        f"{_COUNT}(train(ing)?|em|gd)?(iter|iteration|itr|epoch|step|sweep|it)s?(max|count|num|limit)?",
        f"{_COUNT}(passes|cycles|rounds|loops|updates)",
    ),
    "learning_rate": (
        "(init(ial)?)?(lr|learn(ing)?rate|lrate|eta|step(size|length)|rate)(init|0)?",
    ),
    "tol": (
        "(conv(ergence)?|stop(ping)?)?(tol|tolerance)",
        "(conv(ergence)?|stop(ping)?)(thresh|threshold|eps|epsilon)",
    ),
}
# Names that are a tolerance only in an iterative solver, and with a small default.
VAGUE_TOLERANCE = (
    r"eps|\w*(epsilon|thresh|precision|delta|tol|conver|stop|change|diff|improve|error|gradnorm)\w*"
)
# Names that are a knob if nothing has a better one, and the default is a number.
VAGUE_KNOBS = {
    "max_iter": r"(?!\w*(print|verbose|log|every|patience|change|improve|binary|search|exag|stop|warm))\w*(iter|epoc)\w*",
    "learning_rate": r"(?!\w*(decay|min|final))\w*(learn|stepsize)\w*|step|lrn\w*",
}
PARAMETERS = {
    "alpha": (
        _PENALTY,
        r"(l[12]|ridge|lasso)?(reg|regulari[sz]\w+|penalty)(param\w*|coef\w*|term|strength|weight|factor|rate|const\w*)?",
    ),
    "n_clusters": (
        f"{_COUNT}k?(cluster|centroid|cent(er|re))s?(num|count|number)?",
        "k(value)?",
        "(n|num|k)(classes|groups|means)",
    ),
    "n_components": (
        f"{_COUNT}k?(component|comp|discriminant|pc|mixture|gaussian|cluster)s?(num|count)?",
        f"({_COUNT}|out(put)?|target|new|reduced)(dim|dimension)s?",
        "k",
    ),
    "n_neighbors": (f"{_COUNT}k?(nearest)?neighbou?rs?", "k(value)?"),
    "n_estimators": (
        f"{_COUNT}(base|weak|decision)?(tree|estimator|learner|model|classifier|regressor|bag)s?(num|count|number)?",
        "forestsize",
    ),
    "max_depth": ("(max(imum)?)?(tree)?depth?(limit|max)?",),
    "min_samples": ("min(imum)?(num)?(pts?|points?|samples?|neighbou?rs)",),
    "random_state": ("(random|rand|rng)?seed|randomstate", GENERATOR),
    "kernel": ("kernel(function|func|fn|type|name)",),
    "max_iter": KNOBS["max_iter"][:1],
}
PARAMETERS["C"] = PARAMETERS["alpha"]
# Names of a penalty's inverse, as opposed to the penalty's own weight.
INVERSE_PENALTY = r"c|cost|c(param|value|reg)|box\w*|inv\w*"
# Names that could be either.
VAGUE_PENALTY = r"c|reg(ulari[sz]ation)?(param\w*|strength|const\w*)?|penalty\w*"
# An argument that switches a penalty on.
PENALTY_SWITCH = "penalty|regulari[sz]ation|regulari[sz]er|regtype"
WIDTH = "sigma|bandwidth|width|lengthscale"
DEVIATION = r"sigma|s|sd|std\w*|standarddev\w*|scale"
STARTING_CENTRES = "(init(ial)?|start(ing)?)?(centroids|cent(er|re)s|means)(init|0)?"

TARGETS = r"(train(ing)?|val(id)?|true)?(y|t|ys|endog|labels?|targets?|classes|classlabels|outputs?|response)(train(ing)?|val(id)?|data|true|s|vec|mat|arr)?"
# Beside another argument for the targets, these count or name the classes.
CLASSES = "classes|classlabels"
CLASS_LIST = "(all|unique)?(labels|classes)|(class|label)(labels|names|list)"
TEST_ROWS = "xtest|test(x|data|features)"
TEST_TARGETS = "(y|labels?|targets?)test|test(y|labels?|targets?)"
QUERIES = rf"(?!({TEST_TARGETS})$)\w*(test|new|query|queries|unseen|pred|predict|unknown)\w*|inx"
ROWS = r"(train(ing)?|val(id)?|input)?(x|xs|tx|exog|data|dataset|set|df|features?|inputs?|samples?|points?|pts|rows?|obs|observations|matrix|examples?|instances?)(train(ing)?|val(id)?|data|s|in|mat|matrix|arr|set)?"

# The inputs of functions, which are taken in the contract's order unless names say otherwise.
INPUTS = {
    "y_true": r"y|t|labels?|targets?|\w*(true|truth|actual|gold|expected|real|observed|target|test)\w*",
    "y_pred": r"\w*(pred|hat|guess|estimate)\w*|outputs?",
    "p": r"p|q|h|a|\w*(pred|hat|prob|score)\w*|outputs?",
    "label": r"(pos(itive)?|target)(label|class)?|label|cls|class(label|id)?|c",
    "parent_labels": r"y|labels|parent\w*",
    "children": r"child\w*|splits?|groups|subsets|partitions?|branches",
    "x": "x|xs|values?|points?|data",
    "X": "x|xs|points?|data|samples?",
    "mean": "m|mu|means?|loc",
    "variance": f"v|var|variance|sigma(2|sq|squared)|{DEVIATION}",
    "covariance": r"sigma|s|c|cov\w*",
    "likelihoods": r"lik\w*",
    "priors": r"prior\w*|pi",
}

# Calls that are surely meant to do the whole fit.
WHOLE_FIT = "fit|train|training|learn|fittransform|fitpredict"
FITTING = (
    "fit",
    "train|training",
    "learn",
    "fittransform|fitpredict",
    r"(fit|train|build|grow|learn|run|solve|optimi[sz]e|estimate|execute|perform)(model|tree|forest|em|gd|sgd|smo|data|algorithm|cluster(s|ing)?|kmeans|pca)?",
    "cluster(ing)?|kmeans|dbscan|pca|t?sne|em|smo|(stochastic|batch)?gradient(de|a)scent",
)
# Calls that the user makes before fitting, if the class does not make them itself.
PREPARING = r"(load|set|add|read)(train(ing)?)?(data|dataset|points)|init\w*"
# Calls that take rows, and yet do no fitting.
NOT_FITTING = (
    r"\w*(pred|classif|score|eval|accura|plot|draw|show|visual|test|loss|cost|inverse|dist)\w*"
)
# Calls that do the fitting where nothing is named for it.
SELF_FITTING = ("predict|transform|reduce|project|embed",)
CALLS = {
    "predict": ("predict(ion|ions|labels?|class|classes|batch|all|many)?", "classify|infer"),
    "predict_proba": ("(get|predict)?(class)?(proba?s?|probabilit(y|ies))",),
    "transform": ("project|reduce|transformdata|applytransform",),
}
# A function that applies a tree which another has built.
APPLYING = r"\w*(predict|classify|traverse)\w*"
# What is kept from before the last step.
STALE = r"\w*(init|start|old|prev|hist)\w*"
# Calls that do something, whatever they may return.
ACTION = r"\w*(plot|show|draw|print|save|update|init|step|set)\w*"
# A list that has a tuple of parameters per component.
RECORDS = "param(eter)?s|thetas?|components|clusters|gaussians|mixtures?"
ATTRIBUTES = {
    "labels_": (
        "(get|sample|cluster)?(labels?|assignments?|assigned|ids|idx)",
        r"\w*(clust|label|assign|member|classif|group|resp|closest|nearest)\w*|y|z|r",
    ),
    "cluster_centers_": (_qualified("centroids?|cent(er|re)s?|means|mus?"),),
    "weights_": (
        r"weights?|pis?|phi|priors?|alphas?|mix\w*",
        _qualified(
            r"weights?|w|p|pis?|phis?|priors?|alphas?|taus?|lambdas?|coef\w*|prob\w*|proportions?"
        ),
        RECORDS,
    ),
    "means_": (
        "means?|mus?|cent(er|re)s|centroids",
        _qualified("m|u|means?|mus?|mius?|cent(er|re)s?|centroids?"),
        RECORDS,
    ),
    "covariances_": (
        r"cov\w*|sigmas?",
        _qualified(r"s|c|cov\w*|sig(ma)?s?|var(iance)?s?"),
        RECORDS,
    ),
    "components_": (
        r"(principal)?(components|axes)|eig(en)?vec(tor)?s",
        "(linear)?discriminants|proj(ection)?(matrix)?|w",
    ),
    "explained_variance_": ("(explained|expl?)var(iance)?s?|var(iance)?s?explained",),
    "explained_variance_ratio_": (
        # Only words for these shares, as any other may turn them into something else.
        "evr|pve|(?=.*var)(var(iance)?s?|expl(ained)?|of|(ratio|share|proportion|fraction|percent(age)?)s?|pct)+",
    ),
    "": (r"embedding|scores|factors|y|\w*(projected|transformed|reduced)\w*",),
}

# Other words for the values of a parameter. The last value is the likeliest to be left to an `else`.
WORDS: dict[str, dict[str, tuple[str, ...]]] = {
    "kernel": {
        "linear": ("lin",),
        "poly": ("polynomial",),
        "rbf": ("gaussian", "gauss", "radial"),
    },
    "linkage": {
        "ward": ("wards", "wardlinkage"),
        "single": ("min", "minimum", "minimal", "singlelink", "singlelinkage"),
        "complete": ("max", "maximum", "maximal", "completelink", "completelinkage"),
        "average": ("avg", "groupaverage", "averagelink", "averagelinkage"),
    },
    "activation": {"relu": (), "tanh": (), "logistic": ("sigmoid",)},
    "criterion": {
        "entropy": ("informationgain", "infogain"),
        "gini": ("giniindex", "giniimpurity"),
    },
}

THRESHOLD = "(decision|prob|probability|class(ification)?)?(threshold|cutoff)"
INPUT_SIZE = "(input|in|feature|data|x)(node|layer)?(dim|dimension|size|features|count)s?"
# What is passed for a required argument that the interface does not supply.
FILLERS = {
    r"verbose|debug|diag(onal)?|plot\w*|show\w*|print\w*|silent": "False",
    r"(fit|add|use)(intercept|bias)|bootstrap|shuffle": "True",
    r"degree|ninit|n?restarts|minsamplesleaf|minleaf\w*|minsize": "1",
    r"minsamples?(split)?|minsplit": "2",
    r"momentum|decay|(init(ial)?)?(b|bias|intercept)(init|in|0)?|min(gain|impurity\w*)": "0.0",
    "eps|epsilon|delta|precision|thresh": "1e-8",
    f"{_COUNT}hidden(size|dim|units|neurons|nodes)?": "8",
    "rand": "random.Random(0)",
    "rng": "np.random.default_rng(0)",
    "(get)?candidate(columns|features)": "lambda X, *_: range(X.shape[1])",
    "class(labels|names)": "np.arange($labels.max() + 1)",
    THRESHOLD: "0.5",
    "(input|x|data)?shape": "$rows.shape",
    r"(random|rand)?seed|randomstate|(current|curr?)?depth": "0",
    f"{_COUNT}(features?|feats|inputs?|dims?|dimensions?)|{INPUT_SIZE}|d": "$d",
    "(x|features?|input)(cols|columns|names)": "list(range($d))",
    "(y|target|label|class)(col|column)(name|index|idx)?": "$d",
    f"{_COUNT}(classes|class|labels|outputs)|class(num|count)|k|out(put)?(dim|size)": "len(np.unique($labels))",
    f"{_COUNT}(samples|rows)|batchsize|(sub)?samples(ize|z)": "len($rows)",
    r"(init(ial)?)?(w|weights?|thetas?|betas?|coefs?)(init|in|0|start)?": "np.zeros($weights)",
    "|".join(PARAMETERS["alpha"]): "0.0",
    TARGETS: "None",
    TEST_ROWS: "$X",
    TEST_TARGETS: "$y",
}
# Arguments that make a tree stop early, in ways that differ from one author to the next. They
# are given the value at which they do nothing, and are never varied.
STOPPING = {
    r"min(imum)?(num)?(samples?|size|rows|obs|instances|leaf|split|node|points)\w*|leafsize": 1,
    r"min(imum)?(gain|impurity\w*|info\w*)|ccpalpha": 0,
    # Not 0, as one with such a name may sit in a logarithm.
    r"tol(erance)?|eps(ilon)?|min(imum)?(var|std|mse|error|decrease|improve|reduction)\w*|(info\w*|gain|impurity|var\w*)(thresh\w*|tol)": 1e-9,
}
LEAF_LIMIT = "max(imum)?(leaf|leafs|leaves|leafnodes|nodes)"
FUNCTION = "function|func|fun|fn"
METRIC = r"(dist(ance)?)?(metric|measure)|dist(ance)?(type|func|function|fn|method|name)?"
DRAWING = r"(do|show|with|enable)?(plot|visuali[sz]|draw|display|animat)\w*|show\w*"
# An argument that chooses between classifying and regressing.
TASK = r"(is|ml|predict(ion)?|model|tree)?(task|mode|type|problem|classifier|classification|classify|regression|regressor)(type)?"
TASKS = {"classifier": "c|clf|cls|class(if[a-z]+)?", "regressor": "r|regr?|regress[a-z]*"}
# Options that go with a parameter, and the values at which it is the plain method.
OPTIONS: dict[str, dict[str, tuple[object, ...]]] = {
    "n_neighbors": {
        "weights?|weighting|weighted|weight(type|fn|func)|distanceweight(s|ed|ing)?": (
            "uniform",
            False,
        ),
        "p": (2,),
        "normali[sz]e|standardi[sz]e|scale": (False,),
    },
    "n_estimators": {
        "(max|bootstrap|bag(ging)?|sub|row)?sampl(e|es|ing)(size|frac|fraction|ratio|rate|pct)?|(bootstrap|bag(ging)?)(size|frac|fraction|ratio)": (
            1.0,
        ),
    },
    "eps": {"p": (2,), "normali[sz]e|standardi[sz]e|scale": (False,)},
    "n_components": {"cov(ariance)?(type|mode)": ("full",)},
    "C": {"penalty|regulari[sz]ation|regulari[sz]er|regtype": ("l2", "L2", "ridge")},
}
# What is added to a covariance matrix, in a method that has no penalty.
SHRINKAGE = r"(cov(ar|ariance)?)?(reg|regulari[sz]\w+|ridge|shrinkage|jitter|(var)?smoothing)(param|cov(ar)?|coef|factor|term)?|lam(bda|b)?"
POLYNOMIAL = "(poly(nomial)?)?(degree|order)"
ADDS_INTERCEPT = "(fit|add|use|include|with)?intercept|(fit|add|use|include|with)(bias|constant)"
INTERCEPT_SWITCH = "(fit|add|use|include)?(intercept|bias|constant)"
# Attributes that a DataFrame has and an array lacks.
OF_FRAMES = {"iloc", "loc", "columns", "values", "to_numpy", "iterrows"}
ASKS_FOR_TYPE = r"(isinstance|type)\(.*\b(int|float|Integral|Real)\b"
# Code that treats the first weight as the intercept.
FIRST_IS_SPECIAL = r"\[1:(, ?:)?\]|\[0(, ?0|\]\[0)?\] *= *0"
SHARES = r"p|q|pk|ps|dist|\w*(prob|proportion|share|fraction|distribution)\w*"
COUNTS = r"\w*(count|freq|hist)\w*"
LABELS = r"y\w*|\w*(label|target)\w*|classes"
# The cells of a two-class confusion matrix, by whether the truth and the prediction are positive.
CELLS = {
    "n?(tp|truepos(itives?)?)": ("==", "=="),
    "n?(fp|falsepos(itives?)?)": ("!=", "=="),
    "n?(fn|falseneg(atives?)?)": ("==", "!="),
    "n?(tn|trueneg(atives?)?)": ("!=", "!="),
}
SIDES = (r"\w*(left|true)\w*|l", r"\w*(right|false)\w*|r")
# What predict may want back from the fit.
FITTED = r"\w*(tree|root|node)\w*|w|weights?|thetas?|betas?|coefs?|params|parameters|centroids|cent(er|re)s"
# Documentation which says that the caller supplies the constant column.
ADDS_CONSTANT = (
    r"add_constant|(should|must|assum\w+|expect\w*|already)[^.]{0,60}"
    r"(column of (ones|1'?s)|(bias|intercept|constant) (column|term|feature))"
)


def folded(name: str) -> str:
    return name.lower().replace("_", "")


def noun(name: str) -> str:
    """Return what a name counts, however that is spelt.

    >>> noun("num_neighbours"), noun("n_neighbors")
    ('neighbor', 'neighbor')
    """
    return re.sub(f"^{_COUNT}(of)?_|s$", "", name.lower()).replace("our", "or")


def is_like(name: str, pattern: str) -> bool:
    return re.fullmatch(pattern, folded(name)) is not None


def ranked(names: Iterable[str], exact: Iterable[str], patterns: Iterable[str] = ()) -> list[str]:
    """Return the names that match: the exact ones, then other spellings, then the patterns.

    >>> ranked(["verbose", "num_clusters", "K"], ["n_clusters", "k"], PARAMETERS["n_clusters"])
    ['K', 'num_clusters']
    """
    names, exact = list(names), list(exact)
    found = [name for name in exact if name in names]
    found += [name for one in exact for name in names if folded(name) == folded(one)]
    rest = [name for name in names if name not in found]
    found += [name for pattern in patterns for name in rest if is_like(name, pattern)]
    return list(dict.fromkeys(found))
