"""The names of a method's parameters, of their values, and of a solver's knobs."""

from conformance.child.adapt.names import HOW_MANY

PENALTY = (
    r"(l[12])?(reg\w*|penal\w*)?(lam|lam[bd]\w*|lm?bda?|lmd|lmb|ld)(reg|param|value|val|coef|[12])?",
    r"(l[12]|ridge|lasso)?(reg|regulari[sz]\w+|penalty)(param\w*|coef\w*|term|strength|weight|factor|rate|const\w*)?",
)
GENERATOR = "rand|p?rng|(random|rand)?(gen|generator)"
# In order of preference.
KNOBS = {
    "max_iter": (
        f"{HOW_MANY}(train(ing)?|em|gd)?(iter|iteration|itr|epoch|step|sweep|it)s?(max|count|num|limit)?",
        f"{HOW_MANY}(passes|cycles|rounds|loops|updates)",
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
    "alpha": PENALTY,
    "C": PENALTY,
    "n_clusters": (
        f"{HOW_MANY}k?(cluster|centroid|cent(er|re))s?(num|count|number)?",
        "k(value)?",
        "(n|num|k)(classes|groups|means)",
    ),
    "n_components": (
        f"{HOW_MANY}k?(component|comp|discriminant|pc|mixture|gaussian|cluster)s?(num|count)?",
        f"({HOW_MANY}|out(put)?|target|new|reduced)(dim|dimension)s?",
        "k",
    ),
    "n_neighbors": (f"{HOW_MANY}k?(nearest)?neighbou?rs?", "k(value)?"),
    "n_estimators": (
        f"{HOW_MANY}(base|weak|decision)?(tree|estimator|learner|model|classifier|regressor|bag)s?(num|count|number)?",
        "forestsize",
    ),
    "max_depth": ("(max(imum)?)?(tree)?depth?(limit|max)?",),
    "min_samples": ("min(imum)?(num)?(pts?|points?|samples?|neighbou?rs)",),
    "random_state": ("(random|rand|rng)?seed|randomstate", GENERATOR),
    "kernel": ("kernel(function|func|fn|type|name)",),
    "max_iter": KNOBS["max_iter"][:1],
}
# Names of a penalty's inverse, as opposed to the penalty's own weight.
INVERSE_PENALTY = r"c|cost|c(param|value|reg)|box\w*|inv\w*"
# Names that could be either.
VAGUE_PENALTY = r"c|reg(ulari[sz]ation)?(param\w*|strength|const\w*)?|penalty\w*"
# An argument that switches a penalty on.
PENALTY_SWITCH = "penalty|regulari[sz]ation|regulari[sz]er|regtype"
# Names of a kernel's width, which stands in for gamma.
WIDTH = "sigma|bandwidth|width|lengthscale"
STARTING_CENTRES = "(init(ial)?|start(ing)?)?(centroids|cent(er|re)s|means)(init|0)?"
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
# Code that may read 1 as a count and 1.0 as a share.
ASKS_FOR_TYPE = r"(isinstance|type)\(.*\b(int|float|Integral|Real)\b"
