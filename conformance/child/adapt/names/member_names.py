"""The names of a model's calls and attributes."""


def _qualified(pattern: str) -> str:
    """Return a pattern that also takes names such as best_means, pi_k and mean_vector."""
    before = "best|final|fitted|clusters?|comp(onent)?s?|class|gaussian|mixture|k"
    after = "k|hat|list|arr(ay)?|vec(tor)?s?|mat(rix|rices)?|points"
    return f"({before})?({pattern})({after})?"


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
SELF_FITTING = "predict|transform|reduce|project|embed"
CALLS = {
    "predict": ("predict(ion|ions|labels?|class|classes|batch|all|many)?", "classify|infer"),
    "predict_proba": ("(get|predict)?(class)?(proba?s?|probabilit(y|ies))",),
    "transform": ("project|reduce|transformdata|applytransform",),
}
# A function that applies a tree which another has built.
APPLYING = r"\w*(predict|classify|traverse)\w*"
# The weights and intercept of a linear model.
WEIGHTS = r"w|weights?|thetas?|betas?|coefs?|coefficients|params?|b|bias|intercept"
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
