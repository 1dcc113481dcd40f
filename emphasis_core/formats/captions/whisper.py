"""Read the JSON of Whisper's tools into pieces of text, each with the times that it came with."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, AliasPath, BaseModel, Field, model_validator

from emphasis_core.errors import EmphasisError, brief, unreadable
from emphasis_core.files import decode, read_bytes
from emphasis_core.formats.captions.timing import Piece
from emphasis_core.text.passage import space_between
from emphasis_core.text.plurals import counted

_REMEDY = (
    "Give the JSON of openai-whisper, faster-whisper, WhisperX, whisper.cpp or transformers, with "
    "its timestamps. For a list of texts, use .jsonl."
)
_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|\[BLANK_AUDIO\]|<\|[\w.]+\|>")
_STRAY_TOKEN_MS = 1000


def _milliseconds(seconds: float | None) -> float | None:
    """WhisperX writes NaN for a time that it could not find."""
    return None if seconds is None or math.isnan(seconds) else 1000 * seconds


_Seconds = Annotated[float | None, AfterValidator(_milliseconds)]


class _Word(BaseModel):
    text: str = Field(validation_alias=AliasChoices("word", "text"))
    start: _Seconds = None
    end: _Seconds = None

    @model_validator(mode="before")
    @classmethod
    def _named(cls, word: Any) -> Any:
        """In older versions of faster-whisper, a word is a tuple."""
        is_tuple = isinstance(word, list)
        return dict(zip(("start", "end", "word"), word, strict=False)) if is_tuple else word


class _Segment(BaseModel):
    text: str = ""
    start: _Seconds = None
    end: _Seconds = None
    words: list[_Word] | None = None


class _Chunk(BaseModel):
    text: str
    timestamp: tuple[_Seconds, _Seconds]


class _Token(BaseModel):
    text: str
    start: int | None = Field(None, validation_alias=AliasPath("offsets", "from"))
    end: int | None = Field(None, validation_alias=AliasPath("offsets", "to"))


class _TokenSegment(_Token):
    tokens: list[_Token] = []


class _Transcript(BaseModel):
    segments: list[_Segment] = []
    word_segments: list[_Word] = []
    word_timestamps: list[_Word] = []
    transcription: list[_TokenSegment] = []
    chunks: list[_Chunk] = []


def read_pieces(path: Path, encoding: str | None, notices: list[str]) -> list[Piece]:
    """End to end, their texts are all that was said."""
    transcript = _parse(path, encoding, notices)
    if transcript.transcription:
        pieces = _spaced([_from_tokens(segment) for segment in transcript.transcription], True)
    elif transcript.chunks:
        pieces = _spaced([[Piece(c.text, *c.timestamp)] for c in transcript.chunks], True)
    else:
        segments, words = (
            transcript.segments,
            transcript.word_segments or transcript.word_timestamps,
        )
        if words and not any(segment.words for segment in segments):
            segments = [_Segment(words=words)]
        pieces = _spaced(list(_from_words(segments, notices)), False)
    if not any(piece.text.strip() for piece in pieces):
        raise EmphasisError(f"{path.name} holds no speech. {_REMEDY}")
    if all(piece.start is None and piece.end is None for piece in pieces):
        raise EmphasisError(f"{path.name} is not a transcript: it has no times. {_REMEDY}")
    return pieces


def _parse(path: Path, encoding: str | None, notices: list[str]) -> _Transcript:
    data = read_bytes(path)
    if not encoding and b'"systeminfo"' in data:
        # whisper.cpp cuts letters in two between tokens, so its UTF-8 passes for another encoding.
        data = data.decode(errors="replace").encode()
    text = decode(data, path.name, encoding, notices).removesuffix("\x1a")
    try:
        content = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise EmphasisError(f"{path.name} is not JSON: {brief(error)}. {_REMEDY}") from error
    lists = _lists_in(content)
    if lists.keys().isdisjoint(_Transcript.model_fields):
        raise EmphasisError(f"{path.name} is not a transcript. {_REMEDY}")
    try:
        return _Transcript.model_validate(lists)
    except ValueError as error:
        raise EmphasisError(
            f"{path.name} is not a transcript: {unreadable(error)}. {_REMEDY}"
        ) from error


def _lists_in(content: Any) -> dict[str, Any]:
    """faster-whisper and transformers leave saving to the user, who may keep more keys, or none."""
    if isinstance(content, list):
        are_chunks = any(isinstance(item, dict) and "timestamp" in item for item in content[:1])
        return {"chunks" if are_chunks else "segments": content}
    keyed = content if isinstance(content, dict) else {}
    return {key: value for key, value in keyed.items() if isinstance(value, list)}


def _from_words(segments: Sequence[_Segment], notices: list[str]) -> Iterator[list[Piece]]:
    differing = []
    for number, segment in enumerate(segments, start=1):
        words = [Piece(word.text, word.start, word.end) for word in segment.words or ()]
        if (pieces := _found_in(segment.text, words)) is None:
            pieces = _spaced([[word] for word in words], True)
            differing += [number] if segment.text.strip() else []
        yield _within(pieces, segment.start, segment.end)
    if differing:
        notices.append(
            f'In {counted(len(differing), "segment")}, first in segment {differing[0]}, "text" and '
            '"words" differ, and the words were taken. Make a correction in both.'
        )


def _from_tokens(segment: _TokenSegment) -> list[Piece]:
    """With voice detection on, tokens can be timed as if the silences had been cut out."""
    text = _SPECIAL_TOKEN.sub("", segment.text)
    tokens = [
        Piece(_SPECIAL_TOKEN.sub("", token.text).replace("\ufffd", ""), token.start, token.end)
        for token in segment.tokens
    ]
    earliest = (segment.start or 0) - _STRAY_TOKEN_MS
    are_astray = any(t.text and t.start is not None and t.start < earliest for t in tokens)
    pieces = None if are_astray else _found_in(text, tokens)
    return _within(pieces or [Piece(text)], segment.start, segment.end)


def _found_in(text: str, timed: Sequence[Piece]) -> list[Piece] | None:
    """A segment's text, cut at its timed pieces. Only the text shows where the spaces are."""
    pieces, done = [], 0
    for piece in timed:
        if not (own := piece.text.strip()):
            continue
        if (start := text.find(own, done)) < 0:
            return None
        if text[done:start].strip():
            pieces.append(Piece(text[done:start]))
            done = start
        pieces.append(replace(piece, text=text[done : start + len(own)]))
        done = start + len(own)
    return [*pieces, Piece(text[done:])] if text[done:].strip() else pieces


def _within(pieces: list[Piece], start: float | None, end: float | None) -> list[Piece]:
    """A segment's own times stand in for any that its first and last piece lack."""
    if pieces and pieces[0].start is None:
        pieces[0] = replace(pieces[0], start=start)
    if pieces and pieces[-1].end is None:
        pieces[-1] = replace(pieces[-1], end=end)
    return pieces


def _spaced(groups: Sequence[Sequence[Piece]], may_cut_words: bool) -> list[Piece]:
    """With a space before each group that starts a word.

    A tool that cuts inside words tells their starts by a leading space, unless it gives none.
    """
    has_spaces = may_cut_words and any(own[0].text[:1].isspace() for own in groups[1:] if own)
    pieces: list[Piece] = []
    for first, *rest in (own for own in groups if own and own[0].text):
        seam = pieces[-1].text[-1] + first.text[0] if pieces else "  "
        goes_on = has_spaces and not rest and " " not in first.text
        if not goes_on and (seam.isascii() or space_between(*seam)):
            first = replace(first, text=f" {first.text}")
        pieces += [first, *rest]
    return pieces
