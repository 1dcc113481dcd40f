"""Speech as each of Whisper's tools saves it. A word is its text, its start and its end."""

import json


def spoken(text, pace=0.3, start=1.0):
    """A `|` is a second's pause."""
    words = []
    for word in text.split():
        end = round(start + (1 if word == "|" else pace), 2)
        words += [] if word == "|" else [(word, start, end)]
        start = end
    return words


def _segment(words, space=" "):
    return {
        "start": words[0][1],
        "end": words[-1][2],
        "text": "".join(f" {text}" for text, _, _ in words),
        "words": [{"word": space + text, "start": start, "end": end} for text, start, end in words],
    }


def _segments(words, space=" "):
    return [_segment(words[first : first + 7], space) for first in range(0, len(words), 7)]


def _offsets(text, start, end):
    return {"text": text, "offsets": {"from": round(1000 * start), "to": round(1000 * end)}}


def _tokens(text, start, end):
    middle = (start + end) / 2
    if len(text) < 4:
        return [_offsets(f" {text}", start, end)]
    return [_offsets(f" {text[:2]}", start, middle), _offsets(text[2:], middle, end)]


def _whisper_cpp(words):
    segments = []
    for segment in _segments(words):
        own = [(word["word"][1:], word["start"], word["end"]) for word in segment["words"]]
        tokens = [token for word in own for token in _tokens(*word)]
        tokens = [_offsets("[_BEG_]", 0, 0), *tokens, _offsets("[_TT_550]", 0, 0)]
        segments.append(_offsets(segment["text"], own[0][1], own[-1][2]) | {"tokens": tokens})
    return {"systeminfo": "AVX = 1", "transcription": segments}


def _openai_api(words):
    """Its words stand at the top, without their punctuation."""
    bare = [(text.strip(".,!?“”") or text, start, end) for text, start, end in words]
    segments = [{key: each[key] for key in ("start", "end", "text")} for each in _segments(words)]
    text = _segment(words)["text"].strip()
    return {"text": text, "words": _segment(bare, "")["words"], "segments": segments}


TOOLS = {
    "the OpenAI API": _openai_api,
    "bare words": lambda words: _segment(words)["words"],
    "openai-whisper": lambda words: {"segments": _segments(words), "language": "en"},
    "faster-whisper": _segments,
    "faster-whisper's tuples": lambda words: [
        _segment(words) | {"words": [[start, end, f" {text}", 0.9] for text, start, end in words]}
    ],
    "WhisperX": lambda words: {
        "segments": [each | {"text": each["text"].strip()} for each in _segments(words, "")],
        "word_segments": _segment(words, "")["words"],
    },
    "WhisperX's words alone": lambda words: {"word_segments": _segment(words, "")["words"]},
    "whisper.cpp": _whisper_cpp,
    "whisper.cpp with --max-len 1": lambda words: {
        "transcription": [token for word in words for token in _tokens(*word)]
    },
    "transformers": lambda words: {
        "chunks": [{"text": f" {text}", "timestamp": [start, end]} for text, start, end in words]
    },
}


def write_transcript(folder, words, tool="openai-whisper"):
    path = folder / "talk.json"
    path.write_text(json.dumps(TOOLS[tool](words)))
    return path
