//! `Evaluate` and `EvaluateStream` have the same fields under different message names.

use crate::{EvaluateRequest, EvaluateResponse, EvaluateStreamRequest, EvaluateStreamResponse};

impl From<EvaluateStreamRequest> for EvaluateRequest {
    fn from(request: EvaluateStreamRequest) -> Self {
        Self {
            corpus: request.corpus,
            task: request.task,
            metrics: request.metrics,
            options: request.options,
            threshold: request.threshold,
        }
    }
}

impl From<EvaluateResponse> for EvaluateStreamResponse {
    fn from(response: EvaluateResponse) -> Self {
        Self {
            reports: response.reports,
            unusable_count: response.unusable_count,
            unusable_rows: response.unusable_rows,
            warnings: response.warnings,
            progress: None,
        }
    }
}

impl From<EvaluateStreamResponse> for EvaluateResponse {
    fn from(last: EvaluateStreamResponse) -> Self {
        Self {
            reports: last.reports,
            unusable_count: last.unusable_count,
            unusable_rows: last.unusable_rows,
            warnings: last.warnings,
        }
    }
}
