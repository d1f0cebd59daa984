# yaml-language-server: $schema=../schemas/catalog.schema.json
schemas:
  Symbol:
    type: string
    description: 종목 코드. 국내 주식은 005930, 미국 주식은 AAPL, 가상자산은 BTC-KRW 형식이다.
    pattern: "^[A-Z0-9][A-Z0-9.-]{0,19}$"

  AccountId:
    type: string
    description: acc_1042 형식의 내부 계좌 ID. 증권사 계좌번호와는 다르다.
    pattern: "^acc_[0-9]{4}$"

  OrderId:
    type: string
    description: 주문을 접수할 때 발급된 ID. ord_ 뒤에 16진수 12자리가 붙는다.
    pattern: "^ord_[0-9a-f]{12}$"

  StrategyId:
    type: string
    description: kospi-momentum처럼 영문 소문자, 숫자, 하이픈으로 된 전략 ID.
    pattern: "^[a-z][a-z0-9-]{2,39}$"

  Venue:
    type: string
    description: 거래소 코드.
    enum: [krx, nasdaq, nyse, upbit]

  Currency:
    type: string
    description: ISO 4217 통화 코드.
    enum: [KRW, USD]

  DateRange:
    type: object
    description: 한국 시간 기준의 기간. 시작일과 종료일을 모두 포함한다.
    properties:
      start: {type: string, format: date, description: 시작일(YYYY-MM-DD).}
      end: {type: string, format: date, description: 종료일(YYYY-MM-DD). 시작일보다 앞설 수 없다.}
    required: [start, end]
    additionalProperties: false
