"""The names of the arguments that the method does not have, with the values that they are given."""

from conformance.child.adapt.names import HOW_MANY, data_names, parameter_names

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
    f"{HOW_MANY}hidden(size|dim|units|neurons|nodes)?": "8",
    "rand": "random.Random(0)",
    "rng": "np.random.default_rng(0)",
    "(get)?candidate(columns|features)": "lambda X, *_: range(X.shape[1])",
    "class(labels|names)": "np.arange($labels.max() + 1)",
    THRESHOLD: "0.5",
    "(input|x|data)?shape": "$rows.shape",
    r"(random|rand)?seed|randomstate|(current|curr?)?depth": "0",
    f"{HOW_MANY}(features?|feats|inputs?|dims?|dimensions?)|{INPUT_SIZE}|d": "$d",
    "(x|features?|input)(cols|columns|names)": "list(range($d))",
    "(y|target|label|class)(col|column)(name|index|idx)?": "$d",
    f"{HOW_MANY}(classes|class|labels|outputs)|class(num|count)|k|out(put)?(dim|size)": "len(np.unique($labels))",
    f"{HOW_MANY}(samples|rows)|batchsize|(sub)?samples(ize|z)": "len($rows)",
    r"(init(ial)?)?(w|weights?|thetas?|betas?|coefs?)(init|in|0|start)?": "np.zeros($weights)",
    "|".join(parameter_names.PENALTY): "0.0",
    data_names.TARGETS: "None",
    data_names.TEST_ROWS: "$X",
    data_names.TEST_TARGETS: "$y",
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
WEIGHTING = "weights?|weighting|weighted|weight(type|fn|func)|distanceweight(s|ed|ing)?"
SCALING = "normali[sz]e|standardi[sz]e|scale"
BAG_SIZE = "(max|bootstrap|bag(ging)?|sub|row)?sampl(e|es|ing)(size|frac|fraction|ratio|rate|pct)?|(bootstrap|bag(ging)?)(size|frac|fraction|ratio)"
# Options that go with a parameter, and the values at which it is the plain method.
OPTIONS: dict[str, dict[str, tuple[object, ...]]] = {
    "n_neighbors": {
        WEIGHTING: ("uniform", False),
        "p": (2,),
        SCALING: (False,),
    },
    "n_estimators": {BAG_SIZE: (1.0,)},
    "eps": {"p": (2,), SCALING: (False,)},
    "n_components": {"cov(ariance)?(type|mode)": ("full",)},
    "C": {parameter_names.PENALTY_SWITCH: ("l2", "L2", "ridge")},
}
# What is added to a covariance matrix, in a method that has no penalty.
SHRINKAGE = r"(cov(ar|ariance)?)?(reg|regulari[sz]\w+|ridge|shrinkage|jitter|(var)?smoothing)(param|cov(ar)?|coef|factor|term)?|lam(bda|b)?"
POLYNOMIAL = "(poly(nomial)?)?(degree|order)"
ADDS_INTERCEPT = "(fit|add|use|include|with)?intercept|(fit|add|use|include|with)(bias|constant)"
INTERCEPT_SWITCH = "(fit|add|use|include)?(intercept|bias|constant)"
# With such a setting in force, a network's right step is not along the gradient of the plain loss.
OTHER_STEPS = r".*(drop|keep|clip|maxnorm|noise|smooth|valid|l1).*"
