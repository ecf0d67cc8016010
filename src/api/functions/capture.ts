/** Recording a stream's work as a graph. */
import { api } from "../schema.ts";

export default {
  hipStreamBeginCapture: api("4.3", "Starts recording a stream into a new graph.", [
    "hipStream_t stream", "hipStreamCaptureMode mode",
  ], { perThread: "5.3" }),
  hipStreamBeginCaptureToGraph: api("6.1", "Starts recording a stream into a given graph.", [
    "hipStream_t stream", "hipGraph_t graph", "const hipGraphNode_t* dependencies",
    "in const hipGraphEdgeData* dependencyData", "size_t numDependencies", "hipStreamCaptureMode mode",
  ]),
  hipStreamEndCapture: api("4.3", "Stops recording and gives the graph.", [
    "hipStream_t stream", "out hipGraph_t* pGraph",
  ], { perThread: "5.3" }),
  hipStreamIsCapturing: api("4.3", "Tells whether a stream is recording.", [
    "hipStream_t stream", "out hipStreamCaptureStatus* pCaptureStatus",
  ], { perThread: "5.3" }),
  hipStreamGetCaptureInfo: api("4.5", "Gives a capture's status and id.", [
    "hipStream_t stream", "out hipStreamCaptureStatus* pCaptureStatus", "out unsigned long long* pId",
  ], { perThread: "5.3" }),
  hipStreamGetCaptureInfo_v2: api("4.5", "Gives a capture's status, id, graph and last nodes.", [
    "hipStream_t stream", "out hipStreamCaptureStatus* captureStatus_out", "out unsigned long long* id_out = 0",
    "out hipGraph_t* graph_out = 0", "out const hipGraphNode_t** dependencies_out = 0",
    "out size_t* numDependencies_out = 0",
  ], { perThread: "5.3" }),
  hipStreamUpdateCaptureDependencies: api("4.5", "Changes which nodes the next captured one follows.", [
    "hipStream_t stream", "hipGraphNode_t* dependencies", "size_t numDependencies", "unsigned flags = 0",
  ]),
  hipThreadExchangeStreamCaptureMode: api("5.0", "Swaps the thread's rule for unsafe calls during captures.", [
    "inout hipStreamCaptureMode* mode",
  ]),
};
