"""Keeping obscenities and slurs off a projector. Only the display changes, and never a count."""

import codecs

# In ROT13, so that nobody has to read them. No such list is complete.
_LISTED = """
    nany nahf nefr nefrubyr nff nffrf nffubyr nffubyrf onfgneq onfgneqf ovgpu ovgpurf oybjwbo
    obyybpxf obbo obbof ohyyfuvg puvax pyvg pbpx pbpxf pbba pbbaf penc phz phzf phag phagf qntb
    qvpx qvpxf qvyqb qlxr qlxrf snt snttbg sntf shpx shpxrq shpxre shpxva shpxvat shpxf tbbx tlcf
    ubzb wnc wncf wvfz wvmm xvxr zvys zbat zbgureshpxre arteb artebrf avttn avttre avttref cnxv
    cvff cvffrq cbea cbeab chffl encr encrq ergneq ergneqrq frkg funt fung fuvg fuvgf fuvggl fynt
    fyhg fyhgf fcnm fcvp gvgf gheq gjng jnax jnaxre juber juberf jbt jbtf jbc jbcf lvq lvqf
"""
RUDE = frozenset(codecs.decode(_LISTED, "rot13").split())


def starred(word: str) -> str:
    """Return the word, or if it is rude, its first letter and then stars.

    >>> starred("word"), starred("crap")
    ('word', 'c***')
    """
    return word[0] + "*" * (len(word) - 1) if word in RUDE else word
