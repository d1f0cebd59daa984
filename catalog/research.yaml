# yaml-language-server: $schema=../schemas/catalog.schema.json
groups:
  research:
    description: >-
      Run a backtest or a parameter optimization, then check or cancel the job.
      Also search, read and request research reports on companies and sectors.
    tools:
      - run_backtest
      - run_optimization
      - get_job
      - cancel_job
      - search_reports
      - get_report
      - request_report

tools:
  run_backtest:
    description: 전략의 현재 설정을 과거 시세로 검증하는 백테스트를 대기열에 넣고 작업 ID를 돌려준다.
    questions:
      - 이 전략 백테스트 돌려 줘.
    parameters:
      type: object
      properties:
        strategy_id: {$ref: "#/schemas/StrategyId"}
        period: {$ref: "#/schemas/DateRange"}
        capital_krw: {type: integer, minimum: 100000, default: 100000000, description: 초기 자금(원).}
        slippage_bps:
          type: number
          description: 체결마다 가정할 슬리피지(bp). 1bp는 0.01%다.
          minimum: 0
          maximum: 100
          default: 5
      required: [strategy_id, period]
    effect: write
    invalidates: []

  run_optimization:
    description: 주어진 범위에서 가장 나은 전략 파라미터를 찾는 작업을 시작하고 작업 ID를 돌려준다.
    questions:
      - 가장 나은 파라미터를 찾아 줘.
    parameters:
      type: object
      properties:
        strategy_id: {$ref: "#/schemas/StrategyId"}
        period: {$ref: "#/schemas/DateRange"}
        search_space:
          type: array
          description: 탐색할 파라미터와 각각의 범위.
          items:
            type: object
            properties:
              name: {type: string, description: 전략 설정에 있는 숫자형 항목의 이름.}
              low: {type: number, description: 탐색 범위의 하한.}
              high: {type: number, description: 탐색 범위의 상한.}
            required: [name, low, high]
          minItems: 1
          maxItems: 6
        objective:
          type: string
          description: 최대화할 성과 지표.
          enum: [sharpe, sortino, calmar, total_return]
          default: sharpe
        trials: {type: integer, minimum: 10, maximum: 2000, default: 200, description: 시도할 조합의 수.}
      required: [strategy_id, period, search_space]
    examples:
      - strategy_id: kospi-momentum
        period: {start: "2023-01-02", end: "2025-12-30"}
        search_space: [{name: stop_loss_percent, low: 2, high: 8}]
        objective: calmar
    effect: write
    invalidates: []

  get_job:
    description: 백테스트, 최적화, 보고서 작성 작업의 진행률을 조회한다. 끝난 작업이면 결과 요약도 준다.
    questions:
      - 최적화 진행률이 어떻게 돼?
    parameters:
      type: object
      properties:
        job_id: {type: string, pattern: "^job_[0-9]+$", description: 작업을 시작할 때 받은 ID.}
      required: [job_id]
    effect: read
    volatile: true

  cancel_job:
    description: 대기 중이거나 실행 중인 연구 작업을 중단한다. 중간 결과는 지워지며 복구할 수 없다.
    questions:
      - 실행 중인 작업 중단해 줘.
    parameters:
      type: object
      properties:
        job_id: {type: string, pattern: "^job_[0-9]+$", description: 중단할 작업의 ID.}
      required: [job_id]
    effect: destructive
    invalidates: []

  search_reports:
    description: 리서치 보고서를 검색해 ID, 제목, 작성 상태를 돌려준다. 아직 작성 중인 보고서도 포함한다.
    questions:
      - 반도체 리서치 보고서 검색해 줘.
    parameters:
      type: object
      properties:
        query: {type: string, minLength: 2, maxLength: 100, description: 제목과 본문에서 찾을 검색어.}
        symbol: {$ref: "#/schemas/Symbol"}
        limit: {type: integer, minimum: 1, maximum: 30, default: 10, description: 가져올 최대 보고서 수.}
      required: [query]
    effect: read
    volatile: true

  get_report:
    description: 발행된 리서치 보고서를 마크다운으로 가져온다. 한번 발행된 보고서는 내용이 바뀌지 않는다.
    questions:
      - 그 보고서 내용 가져와 줘.
    parameters:
      type: object
      properties:
        report_id: {type: string, pattern: "^rpt_[0-9]+$", description: 검색이나 작업 결과에 나온 보고서 ID.}
        section:
          type: string
          description: 요약, 전문, 출처 목록 중 읽을 부분.
          enum: [summary, full, sources]
          default: summary
      required: [report_id]
    effect: read
    result_cache: {ttl: 1h, scope: user}

  request_report:
    description: 기업이나 업종을 분석하는 새 보고서의 작성을 의뢰하고 작업 ID를 돌려준다. 보통 10분쯤 걸린다.
    questions:
      - 이 기업 분석 보고서 작성 의뢰해 줘.
    parameters:
      type: object
      properties:
        topic: {type: string, minLength: 5, maxLength: 500, description: 보고서가 답해야 할 질문이나 주제.}
        symbols:
          type: array
          description: 중점적으로 다룰 종목.
          items: {$ref: "#/schemas/Symbol"}
          maxItems: 10
      required: [topic]
    effect: write
    invalidates: []
