"""Cuts homes into lessons: a few rival skills, with the prompts that they compete for."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from homes import Case, Home, Skill
from variations import Variations

# The first stage's best skills for each case of a home, with their log odds.
Finalists = list[list[tuple[int, float]]]
Ranked = tuple[Case, list[int]]

LESSON_SKILLS = 7
RIVALS = 2
# Of each kind of home, the share that an epoch takes, and the weight of its cases.
SHARES = {"published": 1.0, "invented": 0.3, "day": 1.0, "labelled": 0.7, "wording": 1.0}
WEIGHTS = {"published": 1.0, "invented": 0.6, "day": 1.0, "labelled": 0.7, "wording": 1.0}
# So that a large library does not drown the others.
CASES_PER_HOME = 300


@dataclass
class Question:
    case: Case
    # The skills that are read against the prompt.
    skills: list[int]
    weight: float
    # How sure it is that a rival would not fire even without the right skill.
    rivals_wrong: float


@dataclass
class Lesson:
    skills: dict[int, Skill]
    questions: list[Question]


def lessons(home: Home, finalists: Finalists, vary: Variations) -> Iterator[Lesson]:
    rng = vary.rng
    cases = [(case, [skill for skill, _ in best]) for case, best in zip(home.cases, finalists, strict=True) if best]
    if rng.random() > SHARES[home.kind]:
        return
    if home.kind == "published":
        # The authors' own tests come before the model-written ones.
        cases.sort(key=lambda pair: rng.random() + 0.5 * (pair[0].source == "written"))
        del cases[CASES_PER_HOME:]
    # A case is taught with its right skill or, if it has none, with the skill most likely to take it.
    by_anchor = defaultdict(list)
    for case, best in cases:
        anchor = case.accept[0] if case.accept else best[0] if case.reject is None else case.reject
        by_anchor[anchor].append((case, best))
    anchors = rng.sample(list(by_anchor), len(by_anchor))
    while anchors:
        # A lesson grows by the skill that its prompts most often confuse with the right one.
        chosen, pull = [anchors.pop()], defaultdict[int, float](float)
        while len(chosen) < LESSON_SKILLS:
            for _, best in by_anchor[chosen[-1]]:
                for place, rival in enumerate(best):
                    pull[rival] += rng.random() / (1 + place)
            if not anchors:
                break
            chosen.append(max(anchors, key=lambda anchor: pull[anchor]))
            anchors.remove(chosen[-1])
        rivals = sorted(set(pull) - set(chosen), key=lambda rival: -pull[rival])
        yield lesson(home, [pair for anchor in chosen for pair in by_anchor[anchor]], chosen + rivals[:1], vary)


def lesson(home: Home, cases: list[Ranked], members: list[int], vary: Variations) -> Lesson:
    skills, rng = {at: home.skills[at] for at in members}, vary.rng
    if home.kind != "wording":
        skills, added = vary.lesson(skills, [case for case, _ in cases])
        cases = [*zip(added, [best for _, best in cases] + [members] * len(added), strict=False)]
    questions = []
    for case, best in cases:
        known = [at for at in [*case.accept, case.reject] if at is not None and at in skills]
        rivals = [at for at in dict.fromkeys(best + rng.sample(members, len(members))) if at in skills]
        # An author's negative test says nothing of the other skills.
        read = known if case.reject is not None else list(dict.fromkeys(known + rivals))[: 1 + RIVALS]
        weight = WEIGHTS[home.kind] * (0.7 if case.source == "implied" else 1.0)
        questions.append(Question(vary.typed(case), read, weight, 0.3 if home.kind == "published" else 1.0))
    return Lesson(skills, questions)
