import pytest

from toolcat.search.ranking import Index
from toolcat.search.scripts import can_match
from toolcat.search.terms import terms


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("cancelling orders", "cancel_order"),
        ("github urls", "getGitHubURLs GitHub"),
        ("http server", "HTTPServer"),
        ("주문 취소", "주문을 취소한다"),
        ("注文", "注文をキャンセルします"),
        ("ｷｬﾝｾﾙ", "注文をキャンセルします"),
        ("订单", "取消订单"),
        ("ЗАКАЗ", "отменить заказ"),
        ("आदेश", "आदेश रद्द करें"),
    ],
)
def test_every_term_of_the_question_is_in_the_text(question, text):
    assert terms(question)
    assert set(terms(question)) <= set(terms(text))


@pytest.mark.parametrize(
    ("question", "text", "matches"),
    [
        ("비행기를 예약합니다", "책을 검색합니다.", False),
        ("ピザを注文します", "本を検索します。", False),
        ("我的订单在哪里", "这是你的火车票", False),
        ("Get me a pizza", "Get an order.", False),
        ("책 찾아줘", "책을 검색합니다.", True),
        ("돈이 필요해", "돈을 보낸다.", True),
        ("おすすめの本は？", "本を検索します。", True),
        ("明天还有票吗", "查询火车票。", True),
        ("List them", "List orders.", True),
    ],
)
def test_a_topic_matches_and_an_ending_or_an_asking_verb_does_not(question, text, matches):
    assert bool(Index({"tool": ((text, 1),)}).ranking(question).hit("tool")) is matches


def test_stop_words_match_nothing():
    assert terms("What is it that I can do?") == []


@pytest.mark.parametrize(
    ("question", "description", "expected"),
    [
        ("Where is my parcel?", "Track a parcel.", True),
        ("내 택배 어디쯤이야?", "Track a parcel.", False),
        ("GitHub 이슈 만들어 줘", "Create a GitHub issue.", False),
        ("Translate 你好 into English for me", "Translate a text.", True),
        ("Track the parcel sent to 東京都渋谷区神南一丁目", "Track a parcel.", True),
        ("Microsoft Corporation 주가", "주가를 조회한다.", True),
        ("Where is my parcel?", "택배의 ID로 위치를 조회한다.", False),
        ("택배 어디야?", "Track a parcel. 택배 위치 조회", True),
        ("荷物はどこですか", "荷物追跡", True),
        ("我的包裹现在在哪里呢", "荷物を追跡します。", False),
        ("Où est mon colis ?", "Suivre un colis.", True),
        ("Где моя посылка?", "Track a parcel.", False),
    ],
)
def test_scripts(question, description, expected):
    assert can_match(question, description) is expected


def test_a_rare_word_and_a_heavy_field_count_for_more():
    index = Index({"a": (("open refunds", 1),), "b": (("open orders", 1),), "c": (("open", 1), ("orders", 2))})
    assert [hit.name for hit in index.ranking("open orders").best(3)] == ["c", "b", "a"]
    assert index.ranking("orders refunds").best(1)[0].name == "a"
    assert index.ranking("orders").hit("a") is None


def test_documents_that_tie_take_the_last_of_their_places():
    index = Index(dict.fromkeys("abc", (("orders", 1),)))
    assert [hit.rank for hit in index.ranking("orders").best(3)] == [3, 3, 3]
