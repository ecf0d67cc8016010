/** Graphs, their edges, and what they own. */
import { api } from "../schema.ts";

export default {
  hipGraphCreate: api("4.3", "Creates an empty graph.", ["out hipGraph_t* pGraph", "unsigned flags"]),
  hipGraphClone: api("4.5", "Copies a graph.", ["out hipGraph_t* pGraphClone", "hipGraph_t originalGraph"]),
  hipGraphDestroy: api("4.3", "Destroys a graph and its nodes.", ["hipGraph_t graph"]),
  hipGraphDestroyNode: api("4.5", "Removes a node and its edges.", ["hipGraphNode_t node"]),
  hipGraphAddDependencies: api("4.4", "Adds edges.", [
    "hipGraph_t graph", "const hipGraphNode_t* from", "const hipGraphNode_t* to", "size_t numDependencies",
  ]),
  hipGraphRemoveDependencies: api("4.5", "Removes edges.", [
    "hipGraph_t graph", "const hipGraphNode_t* from", "const hipGraphNode_t* to", "size_t numDependencies",
  ]),
  hipGraphGetNodes: api("4.4", "Lists a graph's nodes.", [
    "hipGraph_t graph", "hipGraphNode_t* nodes", "inout size_t* numNodes",
  ]),
  hipGraphGetRootNodes: api("4.4", "Lists the nodes that depend on none.", [
    "hipGraph_t graph", "hipGraphNode_t* pRootNodes", "inout size_t* pNumRootNodes",
  ]),
  hipGraphGetEdges: api("4.5", "Lists a graph's edges.", [
    "hipGraph_t graph", "hipGraphNode_t* from", "hipGraphNode_t* to", "inout size_t* numEdges",
  ]),
  hipGraphNodeGetDependencies: api("4.5", "Lists the nodes that a node waits for.", [
    "hipGraphNode_t node", "hipGraphNode_t* pDependencies", "inout size_t* pNumDependencies",
  ]),
  hipGraphNodeGetDependentNodes: api("4.5", "Lists the nodes that wait for a node.", [
    "hipGraphNode_t node", "hipGraphNode_t* pDependentNodes", "inout size_t* pNumDependentNodes",
  ]),
  hipGraphNodeGetType: api("4.5", "Gives a node's type.", ["hipGraphNode_t node", "out hipGraphNodeType* pType"]),
  hipGraphNodeFindInClone: api("4.5", "Finds a node's copy in a clone.", [
    "out hipGraphNode_t* pNode", "hipGraphNode_t originalNode", "hipGraph_t clonedGraph",
  ]),
  hipGraphDebugDotPrint: api("5.3", "Writes a graph as a Graphviz file.", [
    "hipGraph_t graph", "const char* path", "unsigned flags",
  ]),
  hipUserObjectCreate: api("5.3", "Wraps a destructor in a counted reference.", [
    "out hipUserObject_t* object_out", "void* userData", "hipHostFn_t destroy", "unsigned initialRefcount",
    "unsigned flags",
  ]),
  hipUserObjectRetain: api("5.3", "Takes references to a user object.", [
    "hipUserObject_t object", "unsigned count = 1",
  ]),
  hipUserObjectRelease: api("5.3", "Drops references to a user object.", [
    "hipUserObject_t object", "unsigned count = 1",
  ]),
  hipGraphRetainUserObject: api("5.3", "Gives a graph references to a user object.", [
    "hipGraph_t graph", "hipUserObject_t object", "unsigned count = 1", "unsigned flags = 0",
  ]),
  hipGraphReleaseUserObject: api("5.3", "Drops a graph's references to a user object.", [
    "hipGraph_t graph", "hipUserObject_t object", "unsigned count = 1",
  ]),
  hipDeviceGetGraphMemAttribute: api("4.5", "Gives a counter of the memory that graphs allocate.", [
    "int device", "hipGraphMemAttributeType attr", "void* value",
  ]),
  hipDeviceSetGraphMemAttribute: api("4.5", "Resets a high-water mark of graph memory.", [
    "int device", "hipGraphMemAttributeType attr", "void* value",
  ]),
  hipDeviceGraphMemTrim: api("4.5", "Gives back the graph memory that is not in use.", ["int device"]),
};
