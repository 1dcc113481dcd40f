"""Read the JSON of Whisper's tools into pieces of text, each with the times that it came with."""

import json
import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

import regex
from pydantic import AfterValidator, AliasChoices, BaseModel, Field, model_validator

from emphasis_core.errors import EmphasisError, brief, unreadable
from emphasis_core.files import decode, read_bytes
from emphasis_core.formats.captions.alignment import aligned, spaced
from emphasis_core.formats.captions.timing import Piece
from emphasis_core.text.plurals import counted

_REMEDY = (
    "Give the JSON of openai-whisper, faster-whisper, WhisperX, whisper.cpp, transformers or the "
    "OpenAI API, with its timestamps. For a list of texts, use .jsonl."
)
_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|\[BLANK_AUDIO\]|<\|[\w.]+\|>")
_STRAY_TOKEN_MS = 1000
_STOP = regex.compile(r"\p{Terminal_Punctuation}(?![A-Za-z\d])")
# Bytes of UTF-8 that make no whole letter, as `surrogateescape` keeps them.
_LOOSE_BYTES, _REST_OF_A_LETTER = re.compile("[\udc80-\udcff]+"), re.compile("[\udc80-\udcbf]")

# WhisperX writes NaN for a time that it could not find.
_Seconds = Annotated[float, AfterValidator(lambda time: None if math.isnan(time) else 1000 * time)]


class _Timed(BaseModel):
    """A segment, a chunk, a word or a token."""

    text: str = Field("", validation_alias=AliasChoices("word", "text"))
    start: _Seconds | None = None
    end: _Seconds | None = None
    words: list["_Timed"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _in_common_form(cls, item: Any) -> Any:
        match item:
            case [start, end, word, *_]:  # Older versions of faster-whisper
                return {"word": word, "start": start, "end": end}
            case {"timestamp": [start, end]}:  # transformers
                return item | {"start": start, "end": end}
            case {"offsets": {"from": int(start), "to": int(end)}}:  # whisper.cpp
                return item | {"start": start / 1e3, "end": end / 1e3, "words": item.get("tokens")}
        return item


class _Transcript(BaseModel):
    text: str = ""
    segments: list[_Timed] = []
    transcription: list[_Timed] = []
    words: list[_Timed] = Field(
        [], validation_alias=AliasChoices("word_segments", "word_timestamps", "words", "chunks")
    )


def read_pieces(path: Path, encoding: str | None, notices: list[str]) -> list[Piece]:
    """End to end, their texts are all that was said."""
    pieces = _pieces(_parse(path, encoding, notices), notices)
    if not (said := [piece for piece in pieces if piece.text.strip()]):
        raise EmphasisError(f"{path.name} holds no speech. {_REMEDY}")
    if all(piece.start is None and piece.end is None for piece in said):
        raise EmphasisError(f"{path.name} is not a transcript: it has no times. {_REMEDY}")
    return pieces


def _parse(path: Path, encoding: str | None, notices: list[str]) -> _Transcript:
    data = read_bytes(path)
    if not encoding and b'"offsets"' in data:  # whisper.cpp's UTF-8 may be cut inside a letter.
        text = data.decode("utf-8-sig", "surrogateescape")
    else:
        text = decode(data, path.name, encoding, notices)
    try:
        content = json.loads(text.removesuffix("\x1a"), strict=False)
    except (ValueError, RecursionError) as error:
        raise EmphasisError(f"{path.name} is not JSON: {brief(error)}. {_REMEDY}") from error
    try:
        transcript = _Transcript.model_validate(_known_parts(content))
    except (ValueError, OverflowError) as error:
        cause = unreadable(error) if isinstance(error, ValueError) else "a time is too large"
        raise EmphasisError(f"{path.name} is not a transcript: {cause}. {_REMEDY}") from error
    if transcript.model_fields_set <= {"text"}:
        raise EmphasisError(f"{path.name} is not a transcript. {_REMEDY}")
    return transcript


def _known_parts(content: Any) -> dict[str, Any]:
    """faster-whisper and transformers leave saving to the user, who may keep more keys, or none."""
    if isinstance(content, list):
        are_segments = any(isinstance(item, dict) and "words" in item for item in content)
        return {"segments" if are_segments else "words": content}
    keyed = content.items() if isinstance(content, dict) else ()
    return {key: value for key, value in keyed if isinstance(value, str if key == "text" else list)}


def _pieces(transcript: _Transcript, notices: list[str]) -> list[Piece]:
    """Where a text and its words differ, the words are taken, but not whisper.cpp's tokens."""
    are_tokens = bool(transcript.transcription)
    segments = _with_whole_letters(transcript.transcription or transcript.segments)
    texts = [segment.text for segment in segments] or [transcript.text]
    whole, offsets = " ".join(texts), [0, *accumulate(len(text) + 1 for text in texts)]
    are_loose = not segments  # Then each word may be a whole segment, as a chunk can be.
    if transcript.words and not any(segment.words for segment in segments):
        segments = [_Timed(text=whole, words=transcript.words)]
    timed = [_with_whole_letters(segment.words or ()) for segment in segments]
    stops = sum(len(_STOP.findall(word.text)) for own in timed for word in own)
    lack_marks = 2 * stops < max(len(_STOP.findall(whole)), 1)  # As the OpenAI API's words do.
    groups, differences = [], list[int]()
    for segment, own, offset in zip(segments, timed, offsets, strict=False):
        words = [Piece(word.text, word.start, word.end) for word in own]
        pieces, places = aligned(words, segment.text, lack_marks)
        if words and segment.text.strip():
            differences += [offset + place for place in places]
        # With voice detection on, tokens can be timed as if the silences had been cut out.
        earliest = (segment.start or 0) - _STRAY_TOKEN_MS
        are_astray = any(word.start is not None and word.start < earliest for word in words)
        if not pieces or (are_tokens and (places or are_astray)):
            pieces = [Piece(segment.text)]
        elif not segment.text.strip() or (are_loose and pieces == words):
            pieces = spaced([[word] for word in words])
        groups.append(_within(pieces, segment.start, segment.end))
    if numbers := [bisect_right(offsets, place) for place in differences]:
        key, taken = ("tokens", "text was") if are_tokens else ("words", "words were")
        near = whole[max(differences[0] - 15, 0) : differences[0] + 15].strip()
        notices.append(
            f'In {counted(len(set(numbers)), "segment")}, first in segment {numbers[0]}, "text" '
            f'and "{key}" differ, near “{near}”, and the {taken} taken. Make a correction in both.'
        )
    return spaced(groups, are_segments=not are_tokens)


def _with_whole_letters(parts: Sequence[_Timed]) -> list[_Timed]:
    """Without special tokens. A part that starts inside a letter is joined to the one before."""
    joined: list[_Timed] = []
    for part in parts:
        part.text = _SPECIAL_TOKEN.sub("", part.text)
        if joined and _REST_OF_A_LETTER.match(part.text):
            last = joined[-1]
            last.text, last.end = last.text + part.text, part.end
            last.words = [*(last.words or ()), *(part.words or ())]
        elif part.text or part.words:
            joined.append(part)
    for part in joined:
        part.text = _LOOSE_BYTES.sub(_decoded, part.text)
    return joined


def _decoded(loose: re.Match[str]) -> str:
    return loose[0].encode(errors="surrogateescape").decode(errors="replace")


def _within(pieces: list[Piece], start: float | None, end: float | None) -> list[Piece]:
    """A segment's own times stand in for any that its first and last piece lack."""
    if pieces and pieces[0].start is None:
        pieces[0] = replace(pieces[0], start=start)
    if pieces and pieces[-1].end is None:
        pieces[-1] = replace(pieces[-1], end=end)
    return pieces
