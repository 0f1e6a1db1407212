from games.rules.adjusting import Amount


def random_adjustment(match, rng):
    """One with values that its fields allow. The title may still refuse it."""
    possible = [each for each in match.title.adjustments if each.is_possible(match.position)]
    adjustment, values = rng.choice(possible), {}
    for field in adjustment.fields(match.position):
        if isinstance(field, Amount):
            values[field.name] = rng.randint(field.least, min(field.most, 400))
        else:
            values[field.name] = rng.choice(list(field.options))
    return adjustment.written(values)
