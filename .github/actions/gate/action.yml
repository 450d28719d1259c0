name: hpcbench gate
description: Fails if a change is slower than its base, or looks so and cannot be decided. The verdict and benchstat's table go to the job summary. Outside a pull request it can keep a history instead.
inputs:
  command:
    description: Shell command that prints the Go benchmark format or Google Benchmark's JSON. It runs in each tree in turn, with hpcbench on PATH.
    required: true
  build:
    description: Shell command that runs once in each tree beforehand.
    default: ""
  base:
    description: The commit to hold the checkout against.
    default: ${{ github.event.pull_request.base.sha }}
  threshold:
    description: The slowdown to allow, as 5%, PATTERN=10% or UNIT=0%, one on each line.
    default: 5%
  budget:
    description: The longest time to measure for, such as 10m. By default, the time of 300 full rounds, for cases that look slower.
    default: ""
  strict:
    description: Whether an undecided case fails too.
    default: "false"
  allow-undecided:
    description: Whether an undecided case is let through even if it looks slower.
    default: "false"
  history:
    description: A branch in which to keep the results of each commit that has no base, as on a push. It needs the permission to write contents.
    default: ""
outputs:
  history-page:
    description: The path of the history as an HTML page with plots, if a commit was added to it.
    value: ${{ steps.gate.outputs.history-page }}
runs:
  using: composite
  steps:
    - name: Gate
      id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh"'
      env:
        GATE_COMMAND: ${{ inputs.command }}
        GATE_BUILD: ${{ inputs.build }}
        GATE_BASE: ${{ inputs.base }}
        GATE_THRESHOLD: ${{ inputs.threshold }}
        GATE_BUDGET: ${{ inputs.budget }}
        GATE_STRICT: ${{ inputs.strict }}
        GATE_ALLOW_UNDECIDED: ${{ inputs.allow-undecided }}
        GATE_HISTORY: ${{ inputs.history }}
