# yaml-language-server: $schema=../schemas/catalog.schema.json
groups:
  portfolio:
    description: >-
      Accounts, cash balances, open positions, daily PnL and performance against a benchmark.
      Also cash transfers between accounts and their history.
    tools:
      - list_accounts
      - get_balances
      - list_positions
      - get_daily_pnl
      - get_performance
      - list_transfers
      - transfer_cash

tools:
  list_accounts:
    description: 사용자가 접근할 수 있는 계좌의 ID, 별칭, 증권사, 실거래 여부를 나열한다.
    questions:
      - 내가 접근할 수 있는 계좌가 뭐야?
    effect: read
    result_cache: {ttl: 1h, scope: user}

  get_balances:
    description: 계좌의 예수금, 주문 가능 금액, 결제 대기 금액을 통화별로 조회한다.
    questions:
      - 예수금 얼마 남았어?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
      required: [account_id]
    effect: read
    volatile: true
    defer_loading: false

  list_positions:
    description: 계좌가 지금 보유한 종목의 수량, 평균 매입가, 평가 손익을 조회한다.
    questions:
      - 지금 보유한 종목 보여 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        sort_by:
          type: string
          description: 내림차순으로 정렬할 기준.
          enum: [market_value, unrealized_pnl, return_percent]
          default: market_value
      required: [account_id]
    effect: read
    volatile: true

  get_daily_pnl:
    description: 계좌의 실현 손익, 평가 손익, 수수료를 하루 단위로 조회한다. 정산이 끝난 날만 포함한다.
    questions:
      - 어제 실현 손익이 얼마야?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        period: {$ref: "#/schemas/DateRange"}
      required: [account_id, period]
    returns:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        currency: {$ref: "#/schemas/Currency"}
        days:
          type: array
          description: 날짜 오름차순으로 정렬한 일별 손익.
          items:
            type: object
            properties:
              date: {type: string, format: date, description: 거래일.}
              realized: {type: number, description: 수수료를 빼기 전의 실현 손익.}
              unrealized: {type: number, description: 전일 대비 평가 손익 증감.}
              fees: {type: number, description: 수수료와 거래세의 합계.}
            required: [date, realized, unrealized, fees]
      required: [account_id, currency, days]
    allowed_callers: [direct, code_execution]
    effect: read
    result_cache: {ttl: 5m, scope: user}

  get_performance:
    description: >-
      계좌의 시간 가중 수익률, 최대 낙폭, 샤프 지수를 벤치마크와 비교한다.
      전일 정산분까지 반영한다.
    questions:
      - 올해 수익률을 벤치마크와 비교해 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        period: {$ref: "#/schemas/DateRange"}
        benchmark:
          type: string
          description: 비교 대상으로 삼을 지수나 자산.
          enum: [kospi200, sp500, bitcoin]
          default: kospi200
      required: [account_id, period]
    effect: read
    result_cache: {ttl: 5m, scope: user}

  list_transfers:
    description: 내부 계좌 사이에 오간 이체 내역을 최신순으로 조회한다. 기간을 생략하면 최근 30일을 본다.
    questions:
      - 지난주 이체 내역 보여 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        period: {$ref: "#/schemas/DateRange"}
      required: [account_id]
    effect: read
    result_cache: {ttl: 30s, scope: session}

  transfer_cash:
    description: 같은 명의의 내부 계좌 사이에서 현금을 즉시 옮긴다. 외부 출금이나 환전에는 쓸 수 없다.
    questions:
      - 다른 계좌로 현금 옮겨 줘.
    parameters:
      type: object
      properties:
        from_account_id: {$ref: "#/schemas/AccountId", description: 돈이 빠져나갈 계좌의 ID.}
        to_account_id: {$ref: "#/schemas/AccountId", description: 돈을 받을 계좌의 ID.}
        amount: {type: number, exclusiveMinimum: 0, description: 지정한 통화로 표시한 이체 금액.}
        currency: {$ref: "#/schemas/Currency"}
        memo: {type: string, maxLength: 100, description: 이체 내역에 함께 남길 메모.}
      required: [from_account_id, to_account_id, amount, currency]
    effect: write
    invalidates: [list_transfers]
