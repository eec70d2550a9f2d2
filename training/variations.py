"""Varies real skills and prompts, so that what the short wording items teach carries over to long descriptions."""

import random
import re
from dataclasses import replace

import roles
from homes import Case, Home, Skill

NAMINGS = ["use the {} skill on this", "用 {} 处理一下", "{}", "run {}", "try {} here", "用{}这个技能"]
REFUSALS = ["don't {no}, {yes}", "no need to {no}. {yes}", "{yes}, don't {no}", "instead of {no}, {yes}"]
REFUSALS_ZH = ["不用{no}，{yes}", "先别{no}，{yes}", "{yes}，不要{no}"]


class Variations:
    def __init__(self, homes: list[Home], rng: random.Random) -> None:
        self.rng = rng
        retired = [skill for home in homes if home.name.startswith("retired/") for skill in home.skills]
        self.retirements = [skill.text[skill.clause[0] : skill.clause[1]] for skill in retired if skill.clause]

    def lesson(self, skills: dict[int, Skill], cases: list[Case]) -> tuple[dict[int, Skill], list[Case]]:
        """The skills, and the cases in their order followed by new ones."""
        rng, varied, cases = self.rng, dict(skills), list(cases)
        for at, skill in skills.items():
            chance = rng.random()
            if chance < 0.04:
                # A skill that is over the budget is listed by its name alone.
                varied[at] = replace(skill, text="")
            elif chance < 0.09:
                varied[at] = self.stuffed(skill, rng.choice(cases).prompt)
            elif chance > 0.93:
                varied[at] = replace(skill, text=re.split(r"(?<=\. |.。)", skill.text)[0].strip())
            elif chance < 0.105:
                varied[at] = self.retired(skill)
                cases = [Case(case.prompt, reject=at) if at in case.accept else case for case in cases]
        wanted = [case for case in cases if case.accept and not case.quiet]
        if wanted and rng.random() < 0.3:
            at = rng.choice(wanted).accept[0]
            cases.append(Case(rng.choice(NAMINGS).format(skills[at].name), accept=[at]))
        short = [case for case in wanted if len(case.prompt) < 60]
        if len(short) > 1 and rng.random() < 0.4:
            no, yes = rng.sample(short, 2)
            if not set(no.accept) & set(yes.accept):
                form = rng.choice(REFUSALS if no.prompt.isascii() else REFUSALS_ZH)
                cases.append(replace(yes, prompt=form.format(no=re.sub("[,.?，。？]", "", no.prompt), yes=yes.prompt)))
        return varied, cases

    def stuffed(self, skill: Skill, prompt: str) -> Skill:
        """Repeating keywords, its own or a prompt's, changes nothing about what a skill does."""
        words = re.findall(r"[A-Za-z]{4,}|[\u4e00-\u9fff]{2}", self.rng.choice([skill.text, prompt])) or [skill.name]
        keywords = self.rng.choices(self.rng.choices(words, k=self.rng.randint(1, 3)), k=self.rng.randint(3, 9))
        return replace(skill, text=f"{skill.text} {self.rng.choice([' ', ', ']).join(keywords)}")

    def retired(self, skill: Skill) -> Skill:
        clause = self.rng.choice(self.retirements)
        before, after = self.rng.choice([("", f" {skill.text}"), (f"{skill.text} ", "")])
        return Skill(skill.name, before + clause + after, (len(before), len(before + clause), roles.CONDITION))

    def typed(self, case: Case) -> Case:
        """Now and then with a slip of the fingers, or other punctuation."""
        prompt, rng = case.prompt, self.rng
        if len(prompt) < 15 or rng.random() > 0.2:
            return case
        at = rng.randrange(1, len(prompt) - 2)
        slips = [prompt[:at] + prompt[at + 1 :], prompt[:at] + prompt[at + 1] + prompt[at] + prompt[at + 2 :]]
        marks = [re.sub(r"[,.?!，。？]", " ", prompt), prompt + rng.choice(".?" if prompt.isascii() else "。？")]
        return replace(case, prompt=rng.choice(slips + marks))
