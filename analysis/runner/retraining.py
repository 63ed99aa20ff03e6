"""Play a design with several learners that were trained apart, so that its intervals include the noise of training.

They take turns, a game each. `Result` and `Difference` then allow for how they differ, with no more to do.
"""

from ..study.practice import learners_of
from ..study.study import Study

# With fewer, Student's interval is over three times as wide as the noise itself.
TRAININGS = 5


def retrained(study: Study) -> Study:
    """With each seated learner trained several times, unless the study says how often."""
    if any(key.startswith("bot.") and key.endswith(".trainings") for key in study.given):
        return study
    # Those that are based on `learner` follow it, so that one added later shares its trainings.
    names = learners_of(study) and ["learner", *learners_of(study)]
    changes = {f"bot.{name}.trainings": TRAININGS for name in names if study.bots[name].learner}
    return study.set(changes) if changes else study


def trainings_of(study: Study) -> int:
    """0 if it seats no learner."""
    return max(((study.bots[name].learner or {})["trainings"] for name in learners_of(study)), default=0)
